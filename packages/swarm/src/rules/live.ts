/* What a lead shows of itself. */
import { isOpen } from "@dwp/delegation";
import type { Plan } from "@dwp/ledger";
import type { Live, LiveStep } from "@dwp/runner/internal/watch";
import { instantOf } from "@dwp/wire";
import type { QueueEntry } from "./effects.ts";
import { unconcludedRuns } from "./runs.ts";
import { hasAgent, type Step } from "./step.ts";

export interface TimedStep {
  readonly step: Step;
  readonly since: number;
}

/** A `setup` command that is running, for a task or for the plan as a whole. */
export interface Setup {
  readonly task: string | undefined;
  readonly command: string;
  readonly since: number;
}

/** A task's `setup` stands in for the step that waits for it. */
export function liveSteps(plan: Plan, running: readonly TimedStep[], setups: readonly Setup[]): LiveStep[] {
  const runs = new Map(unconcludedRuns(plan).flatMap((run) => (isOpen(run) ? [[run.task, run.id]] : [])));
  const steps = running
    .filter(({ step }) => !step.task || !setups.some(({ task }) => task === step.task.id))
    .map(({ step, since }) => ({
      kind: step.kind,
      doing: doingOf(step),
      task: step.kind === "review" && step.isFinal ? undefined : step.task?.id,
      since: instantOf(since),
      ...(hasAgent(step) && { account: step.account.name, run: runs.get(step.task.id) }),
    }));
  const preparing = setups.map(({ task, command, since }) => ({
    kind: "setup",
    doing: `setup: ${command}`,
    task,
    since: instantOf(since),
  }));
  return [...steps, ...preparing];
}

export function liveQueue(queue: readonly QueueEntry[]): Live["queue"] {
  return queue.map(({ task, commit, atHead }) => ({
    task: task.id,
    state: commit === undefined ? "failed" : atHead ? "gated" : "gating",
  }));
}

function doingOf(step: Step): string {
  if (step.kind === "work") return step.place === "lane" ? "works in a lane" : "works in the serial lane";
  if (step.kind === "review") return step.isFinal ? "Final Review" : "in review";
  return {
    try: "checks before the work",
    integrate: "merge and gates",
    settle: "head of the queue",
    reopen: "broke the suite",
    suite: "the suite",
    rerun: "every check again",
    conclude: "saving its work",
    child: "child plan",
  }[step.kind];
}
