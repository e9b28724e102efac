import { join, relative } from "node:path";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { type FinishStep, finishTask } from "@dwp/outcomes";
import { nextStepOf } from "@dwp/report";
import { awaitingIntegration } from "@dwp/runner";
import { withPaneFlag, withPlanFlag } from "@dwp/wire/internal";
import { defineCommand, type Session } from "../shell/command.ts";
import { gateJson, showFailure } from "./shared/gate-output.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Run a task's checks and controls, and complete it if they hold",
  args: { "<task>": "its id, with or without T-" },
  options: WRITE_OPTIONS,
  exitCodes: { denied: 4 },
  async run(options, session, [name = ""]) {
    const ref = planRef(options, session);
    const asTyped = (step: string): string => withPaneFlag(withPlanFlag(step, options.plan), options.pane);
    const steps: object[] = [];
    const onStep = (step: FinishStep): void => {
      steps.push(step.kind === "gate" ? gateJson(step) : step);
      if (step.kind === "gate") showFailure(step, session);
      else if (step.tail !== "") session.progress(step.tail);
      session.progress(`${step.criterion}: ${outcomeOf(step)}`);
    };
    const finished = await finishTask(ref, { task: name, signal: session.interruption(), onStep });

    if ("failed" in finished) {
      const { failed } = finished;
      await warnIfEdited(ref, failed.criterion, session);
      const log = failed.kind === "gate" ? ` Log: ${relative(session.cwd, join(ref.dir, failed.log))}` : "";
      const unmerged = awaitingIntegration(openPlan(ref), failed.task);
      const next = asTyped(unmerged ? `dwp delegate integrate ${unmerged}` : `dwp done ${failed.task}`);
      const first = unmerged ? "a delegate's work is not merged yet:" : "fix it, then";
      return {
        text: `${failed.task} is not done: the ${failed.kind === "gate" ? "check" : "control"} of ${failed.criterion} failed.${log}\nNext: ${first} ${next}`,
        json: { task: failed.task, done: false, steps, next },
        exitCode: 1,
      };
    }
    const { task, alreadyDone } = finished.completed;
    // A plan that has just been finished may be the default no longer.
    const next = stepForPlan(asTyped(nextStepOf(openPlan(ref)).step), ref.dir, session);
    return {
      text: `${task} ${alreadyDone ? "was already" : "is"} done.\nNext: ${next}`,
      json: { task, done: true, steps, next },
    };
  },
});

/** Somebody who has fixed the check in the plan file will wonder why the old one ran. */
async function warnIfEdited(ref: PlanRef, criterion: string, session: Session): Promise<void> {
  const { pendingAmendment } = await import("@dwp/authoring");
  const pending = await pendingAmendment(ref, session.cwd);
  if (!pending?.invalidated.includes(criterion)) return;
  const approve = stepForPlan("dwp approve", ref.dir, session);
  session.warn(
    `${criterion} ran as it was approved. Its edit in ${relative(session.cwd, pending.file)} counts once a person runs: ${approve}`,
  );
}

function outcomeOf(step: FinishStep): string {
  if (step.kind === "control") return `control ${step.verdict} (${step.reason})`;
  return step.exitCode === 0 ? "passed" : `failed with exit ${step.exitCode}`;
}
