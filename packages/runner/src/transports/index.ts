import { runAgent, type Via } from "@dwp/pool";
import { isShipped } from "@dwp/pool/internal";
import { agentkit } from "./agentkit.ts";
import { herdr } from "./herdr.ts";
import { installedTransport } from "./installed.ts";
import { outcomeFrom, type Transport } from "./transport.ts";

const direct: Transport = {
  run: async (job) => outcomeFrom(await runAgent(job.account, job)),
};

export function transportVia(via: Via): Transport {
  return isShipped(via) ? { direct, agentkit, herdr }[via] : installedTransport(via);
}
