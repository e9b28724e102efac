import type { Task } from "@dwp/contract";
import { type Closure, closuresOf, type Plan, proofOf, type TaskState, taskStates } from "@dwp/ledger";
import {
  attemptOf,
  controlPairsOf,
  declaredCheck,
  evidenceCountOf,
  latestRunOf,
  openDoubts,
  type Run,
} from "@dwp/ledger/queries";
import type { AgentRun, Change, Evidence, Moment, TaskReport } from "../model/report.ts";
import { type LogReader, logReader } from "./logs.ts";

interface Sources {
  readonly env: NodeJS.ProcessEnv;
  readonly runs: readonly AgentRun[];
  readonly changes: ReadonlyMap<string, readonly Change[]>;
}

export function tasksOf(plan: Plan, { env, runs, changes }: Sources): TaskReport[] {
  const finished = runs.filter(({ role, status }) => role === "writer" && status === "finished");
  const summaries = new Map(finished.map(({ task, message }) => [task, message]));
  const states = taskStates(plan);
  const readLog = logReader(plan.dir, evidenceCountOf(plan), env);
  return plan.index.order.map((task) => {
    const attempt = attemptOf(plan, task.id);
    const state = states.get(task.id) as TaskState;
    const closures = new Map(closuresOf(plan, task).map((closure) => [closure.criterion, closure]));
    // The reference records no completion, so its last run stands for one.
    const last = attempt?.done ?? newest([...closures.values()].flatMap(({ run }) => run ?? []));
    return {
      id: task.id,
      title: task.title,
      description: plan.policy.tasks?.[task.id]?.description ?? null,
      state,
      after: task.prerequisites,
      started: attempt ? { seq: attempt.startSeq, at: attempt.startedAt } : null,
      done: state === "done" && last ? momentOf(last) : null,
      criteria: [...closures.values()].map((closure) => evidenceOf(plan, task, closure, readLog)),
      summary: summaries.get(task.id) ?? null,
      proof: proofOf(plan, task) ?? null,
      doubts: openDoubts(plan, task.id).map(({ evidence }) => evidence),
      changes: changes.get(task.id) ?? [],
    };
  });
}

function evidenceOf(plan: Plan, task: Task, closure: Closure, readLog: LogReader): Evidence {
  const { criterion, satisfied, mechanism } = closure;
  const run = closure.run ?? latestRunOf(plan, task.id, criterion);
  const pair = closure.pair ?? (satisfied ? undefined : controlPairsOf(plan, criterion).at(-1));
  return {
    id: criterion,
    statement: plan.index.criteria.get(criterion)?.statement ?? "",
    check: declaredCheck(task, criterion) ?? "",
    satisfied,
    mechanism,
    run: run
      ? {
          ...momentOf(run),
          task: task.id,
          criterion,
          exit_code: run.exitCode,
          trust: run.trust,
          by: run.actor.identity,
          log: readLog(run.evidencePath),
        }
      : null,
    control: pair
      ? { seq: pair.seq, verdict: pair.verdict, trust: pair.trust, log: readLog(pair.evidencePath) }
      : null,
  };
}

const newest = (runs: readonly Run[]): Run | undefined => runs.toSorted((a, b) => a.seq - b.seq).at(-1);
const momentOf = ({ seq, ts }: { seq: number; ts: string }): Moment => ({ seq, at: ts });
