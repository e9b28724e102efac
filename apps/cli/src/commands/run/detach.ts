import type { PlanRef } from "@dwp/ledger";
import type { RunOptions } from "@dwp/swarm";
import { detachRun } from "@dwp/swarm/internal";
import type { Outcome, Session } from "../../shell/command.ts";
import { withAccounts } from "../shared/accounts.ts";
import { stepForPlan } from "../shared/plan.ts";

/** `dwp run --detach`. */
export async function runDetached(ref: PlanRef, settings: RunOptions, session: Session): Promise<Outcome> {
  const { pid, log, notices } = await withAccounts(ref, session, () => detachRun(ref, settings));
  const lines = [
    ...notices.map((notice) => `Note: ${notice}`),
    `${settings.standby ? "Standing by" : "Running"} in the background as ${settings.name}, pid ${pid}.`,
    `Its log is ${log}`,
    `Next: ${stepForPlan("dwp status, or to end it: dwp stop", ref.dir, session)}`,
  ];
  return { text: lines.join("\n"), json: { outcome: "detached", lead: settings.name, pid, log, notices } };
}
