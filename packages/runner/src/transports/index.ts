import type { RunOutcome } from "@dwp/delegation/internal";
import { runAgent, type Via } from "@dwp/pool";
import { agentkit } from "./agentkit.ts";
import { herdr } from "./herdr.ts";
import { outcomeFrom, type Transport } from "./transport.ts";

const direct: Transport = {
  async run(job): Promise<RunOutcome> {
    const report = await runAgent(job.account, job);
    return outcomeFrom(report, report.timedOut);
  },
};

export const TRANSPORTS: Readonly<Record<Via, Transport>> = { direct, agentkit, herdr };
