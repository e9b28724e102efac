import { runAgent, type Via } from "@dwp/pool";
import { agentkit } from "./agentkit.ts";
import { herdr } from "./herdr.ts";
import { outcomeFrom, type Transport } from "./transport.ts";

const direct: Transport = {
  run: async (job) => outcomeFrom(await runAgent(job.account, job)),
};

export const TRANSPORTS: Readonly<Record<Via, Transport>> = { direct, agentkit, herdr };
