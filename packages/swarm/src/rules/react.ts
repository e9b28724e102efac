/* What follows each happening. Like `nextMove`, it does no I/O. */
import type { Effect, Happening, HappeningOf, Known } from "./effects.ts";
import { record } from "./effects.ts";
import { faultOfWork } from "./faults.ts";
import { afterGate, afterLanding, afterMerge, afterRefusal } from "./gates.ts";
import { progressOf, type Turn, turnEnded } from "./progress.ts";
import { afterReview } from "./reviews.ts";
import { unconcludedRuns } from "./runs.ts";
import {
  afterAllDone,
  afterBranchesOpened,
  afterRecheck,
  afterTakingTheLead,
  afterVerify,
  collectionOf,
} from "./start-and-end.ts";
import { CHILD_TOPIC } from "./topics.ts";
import { afterCapturedAgain, afterLaneOpened, afterLaunch, afterLaunchRefused, afterTurn } from "./turns.ts";

type Rule<Kind extends Happening["kind"]> = (known: Known, happening: HappeningOf<Kind>) => Effect[];

const RULES: { readonly [Kind in Happening["kind"]]: Rule<Kind> } = {
  took_the_lead: afterTakingTheLead,
  branches_opened: afterBranchesOpened,
  step_begun: afterStepBegun,
  lane_opened: afterLaneOpened,
  launch_refused: afterLaunchRefused,
  launched: afterLaunch,
  agent_stopped: (_known, { step, run, handoff }) => [
    step.kind === "review"
      ? { kind: "collect_review", run: run.id, step }
      : { kind: "collect_turn", run: run.id, handoff },
  ],
  turn_ended: afterTurn,
  captured_again: afterCapturedAgain,
  review_ended: afterReview,
  child_ended: (_known, { task: { id: task }, failure }) => [
    failure === undefined
      ? record(turnEnded.draft({ task, ending: "finished" }))
      : { kind: "ask", question: { task, class: "C1", topic: CHILD_TOPIC, question: failure } },
  ],
  merged: afterMerge,
  gate_ended: afterGate,
  work_refused: afterRefusal,
  landed: afterLanding,
  all_done: afterAllDone,
  verified: afterVerify,
  rechecked: afterRecheck,
};

export function react(known: Known, happening: Happening): Effect[] {
  return (RULES[happening.kind] as Rule<Happening["kind"]>)(known, happening);
}

function afterStepBegun({ plan, tip }: Known, { step }: HappeningOf<"step_begun">): Effect[] {
  const { task } = step;
  switch (step.kind) {
    case "work":
      return [{ kind: "open_lane", step }];
    case "review":
      return [{ kind: "launch_reviewer", step }];
    case "conclude":
      return unconcludedRuns(plan)
        .filter((run) => run.task === task.id)
        .map(collectionOf);
    case "integrate": {
      const turn = progressOf(plan, task.id).finished as Turn;
      return faultOfWork(plan, task, turn) ?? [{ kind: "merge", task, turn }];
    }
    case "start":
      return [
        { kind: "start", task: task.id, commit: tip },
        { kind: "try_checks", task, inLane: false },
      ];
    case "child":
      return [{ kind: "run_child", task }];
  }
}
