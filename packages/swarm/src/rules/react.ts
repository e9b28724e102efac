/* What follows each happening. Like `nextMove`, it does no I/O. */

import { afterPassingAgain } from "./check-slots.ts";
import { askingAboutDoubts } from "./doubts.ts";
import type { Effect, Happening, HappeningOf, Known, QueueEntry } from "./effects.ts";
import { record, say } from "./effects.ts";
import { faultOfWork } from "./faults.ts";
import { askingAboutFinding } from "./findings.ts";
import { afterGate, afterLanding, afterMerge, afterRefusal } from "./gates.ts";
import { afterHiddenTry, askingAboutDispute } from "./hidden-tests.ts";
import { afterBaseMerged } from "./new-base.ts";
import { progressOf } from "./progress.ts";
import { settle } from "./queue.ts";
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
import { type Turn, turnEnded } from "./statements.ts";
import { setbackOfSuite } from "./suite.ts";
import { CHILD_TOPIC } from "./topics.ts";
import { afterTry, triesDue } from "./tries.ts";
import { afterCapturedAgain, afterLaneOpened, afterLaunch, afterLaunchRefused, afterTurn } from "./turns.ts";

type Rule<Kind extends Happening["kind"]> = (known: Known, happening: HappeningOf<Kind>) => Effect[];

const RULES: { readonly [Kind in Happening["kind"]]: Rule<Kind> } = {
  took_the_lead: afterTakingTheLead,
  branches_opened: afterBranchesOpened,
  base_merged: afterBaseMerged,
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
  checks_tried: afterTry,
  hidden_tried: afterHiddenTry,
  checks_settled: (_known, { flaked }) => afterPassingAgain(flaked),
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

function afterStepBegun({ plan, tip, queue }: Known, { step }: HappeningOf<"step_begun">): Effect[] {
  switch (step.kind) {
    case "work":
      return step.isTester
        ? [
            { kind: "start", task: step.task.id, commit: tip },
            { kind: "launch_tester", step },
          ]
        : [{ kind: "open_lane", step }];
    case "review":
      return [{ kind: "launch_reviewer", step }];
    case "conclude":
      return unconcludedRuns(plan)
        .filter((run) => run.task === step.task.id)
        .map(collectionOf);
    case "try":
      return triesDue(plan, step.task);
    case "integrate": {
      const { task, onto } = step;
      const turn = progressOf(plan, task.id).finished as Turn;
      return (
        faultOfWork(plan, task, turn) ??
        askingAboutFinding(plan, task.id) ??
        askingAboutDoubts(plan, task.id) ??
        askingAboutDispute(plan, task.id) ?? [{ kind: "merge", task, turn, onto }]
      );
    }
    case "settle":
      return settle(queue[0] as QueueEntry);
    case "reopen":
      return [
        { kind: "start", task: step.task.id, commit: tip, restart: true },
        { kind: "send_back", setback: setbackOfSuite(step.task, step.broken) },
      ];
    case "child":
      return [
        { kind: "start", task: step.task.id, commit: tip },
        { kind: "run_child", task: step.task },
      ];
    case "suite":
      return [{ kind: "run_suite", commit: step.commit }];
    case "rerun":
      return [
        say("verify", "running every check again on the final tree"),
        { kind: "rerun", commit: step.commit },
      ];
  }
}
