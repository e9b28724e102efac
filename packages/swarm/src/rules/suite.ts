/* When the suite runs, and whose merge a new failure of it goes back to. */
import type { Task } from "@dwp/contract";
import type { Fold } from "@dwp/journal";
import { openEscalations, type Plan } from "@dwp/ledger";
import { baseMoved, checkKey, type SuiteRun, suiteRan, taskDone, workMerged } from "@dwp/ledger/internal";
import { baseOf, isTaskDone, openPrerequisites } from "@dwp/ledger/queries";
import { someOf } from "@dwp/wire";
import type { Known, Setback } from "./effects.ts";
import { progressOf } from "./progress.ts";
import type { Step } from "./step.ts";

/** A commit that the plan's branch has pointed to: a task's merge, or with no task the person's own. */
interface BranchPoint {
  readonly commit: string;
  readonly task?: string;
}

interface SuiteState {
  /** By commit and `checkKey`. */
  readonly runs: Map<string, SuiteRun>;
  readonly stops: BranchPoint[];
  /** A merge counts once its task is done. */
  landing?: BranchPoint & { readonly onto?: string };
}

export const suiteFold: Fold<SuiteState> = {
  name: "suite",
  sharesEntries: true,
  initial: () => ({ runs: new Map(), stops: [] }),
  apply(state, entry): void {
    const run = suiteRan.read(entry);
    if (run) state.runs.set(`${run.commit} ${run.check}`, run);
    // What the suite did on the old base says nothing of the new one.
    if (baseMoved.read(entry)) state.stops.length = 0;
    state.landing = workMerged.read(entry) ?? state.landing;
    const { landing, stops } = state;
    if (!landing || taskDone.read(entry)?.task !== landing.task) return;
    if (landing.onto && landing.onto !== stops.at(-1)?.commit) stops.push({ commit: landing.onto });
    stops.push({ commit: landing.commit, task: landing.task });
    state.landing = undefined;
  },
};

/** The start comes first, then the search for each new failure's cause, and then the head of the plan's branch. */
export function suiteStep({ plan, tip }: Pick<Known, "plan" | "tip">): Step | undefined {
  const [base, { suite = [] }] = [baseOf(plan), plan.policy];
  if (base === undefined || suite.length === 0) return undefined;
  const { runs, stops: merged } = plan.history.stateOf(suiteFold);
  const runOf = ({ commit }: BranchPoint, command: string): SuiteRun | undefined =>
    runs.get(`${commit} ${checkKey(command)}`);
  const isKnown = (stop: BranchPoint): boolean => suite.every((command) => runOf(stop, command));
  const start: BranchPoint = { commit: base };
  if (!isKnown(start)) return { kind: "suite", commit: base };

  const stops = [start, ...merged, { commit: tip }].filter(
    (stop, at, all) => stop.commit !== all[at - 1]?.commit,
  );
  const latest = stops.findLastIndex(isKnown);
  for (const command of suite) {
    const run = runOf(stops[latest] as BranchPoint, command) as SuiteRun;
    for (const failure of run.failures.filter((one) => !runOf(start, command)?.failures.includes(one))) {
      const good = stops.findLastIndex(
        (stop) => isKnown(stop) && !runOf(stop, command)?.failures.includes(failure),
      );
      const bad = stops.findIndex((stop, at) => at > good && isKnown(stop));
      if (bad - good > 1) return { kind: "suite", commit: (stops[(good + bad) >> 1] as BranchPoint).commit };
      const task = plan.index.tasks.get(stops[bad]?.task ?? "");
      const hasMergedSince = stops.slice(latest + 1).some((stop) => stop.task === task?.id);
      if (task && !hasMergedSince && mayReopen(plan, task))
        return { kind: "reopen", task, broken: runOf(stops[bad] as BranchPoint, command) as SuiteRun };
    }
  }
  return latest < stops.length - 1 ? { kind: "suite", commit: tip } : undefined;
}

/** A task that depends on this one may be meant to fix the failure, so reopening waits for that task's first try. */
function mayReopen(plan: Plan, task: Task): boolean {
  const blocked = new Set(openEscalations(plan).map((asked) => asked.task));
  const isAwaited = (next: Task): boolean =>
    next.prerequisites.includes(task.id) &&
    !isTaskDone(plan, next) &&
    openPrerequisites(plan, next).length === 0 &&
    !blocked.has(next.id) &&
    !progressOf(plan, next.id).feedback;
  return (
    isTaskDone(plan, task) &&
    openPrerequisites(plan, task).length === 0 &&
    !plan.contract.tasks.some(isAwaited)
  );
}

export function setbackOfSuite(task: Task, { command, named = [], tail, log }: SuiteRun): Setback {
  const what = named.length > 0 ? ` in ${someOf(named)}` : "";
  return {
    task: task.id,
    cause: `Its merge broke the suite: \`${command}\` now fails${what}.`,
    detail: tail,
    remedy: "The task's work is merged already. Fix what it broke, and keep what it is meant to do.",
    log,
  };
}
