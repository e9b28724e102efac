import { openEscalations, openPlan, type PlanRef } from "@dwp/ledger";
import { isRunning, STOP_TOPIC } from "@dwp/mail/internal";
import type { Session } from "../../shell/command.ts";
import { stepForPlan } from "../shared/plan.ts";

/** What the person does next for a task to go on. A lead that is running needs no command. */
export async function sequelOf(
  ref: PlanRef,
  task: string | undefined,
  session: Session,
): Promise<{ running: boolean; next: string }> {
  const running = await isRunning(ref);
  const asked = openEscalations(openPlan(ref)).find((one) => task !== undefined && one.task === task);
  const waiting = asked?.topic === STOP_TOPIC ? `dwp redo ${task}` : asked && `dwp answer --seq ${asked.seq}`;
  const step = running ? "the run takes it from here; to watch: dwp status" : "dwp run, or by hand dwp next";
  return { running, next: stepForPlan(waiting ?? step, ref.dir, session) };
}
