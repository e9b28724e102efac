import type { Plan } from "@dwp/ledger";
import { attemptOf, isTaskDone } from "@dwp/ledger/queries";
import { recordedQuantities, resourceFold } from "@dwp/resources";
import type { Live, LiveStep } from "@dwp/runner/internal/watch";
import { cut, type Instant } from "@dwp/wire";
import { activityOf } from "./activity.ts";
import { type Estimate, estimateOf, type TaskTiming } from "./estimate.ts";

/** What a running lead is doing. */
export interface RunStatus {
  readonly since: Instant;
  readonly lanes: readonly LaneStatus[];
  /** The merge queue, from its head. */
  readonly queue: Live["queue"];
  /** Why no agent can be started. */
  readonly waiting: string | null;
  /** The plan's, with that of the agents still at work. */
  readonly spend: Usage;
  readonly estimate: Estimate | null;
}

/** Null where no agent has reported it. */
export interface Usage {
  readonly cost_usd: number | null;
  readonly tokens: number | null;
}

/** One step under way. Its usage is that of its agent's present turn. */
export interface LaneStatus extends Usage {
  /** Null for a step of the whole plan. */
  readonly task: string | null;
  /** Such as `setup`, `try`, `work`, `review`, `integrate` or `suite`. */
  readonly step: string;
  /** The step, in words. */
  readonly doing: string;
  readonly since: Instant;
  readonly account: string | null;
  readonly run: string | null;
  /** The last things that its agent said or did, oldest first. */
  readonly activity: readonly string[];
}

const LINES_SHOWN = 6;
const LINE_LENGTH = 300;

/** The plan must have been opened with `resourceFold`. */
export function runStatusOf(plan: Plan, live: Live, now: number): RunStatus {
  const lanes = live.steps.map((step) => laneStatusOf(plan, step));
  const spend = totalOf([recordedUsage(plan), ...lanes]);
  return {
    since: live.since,
    lanes,
    queue: live.queue,
    waiting: live.waiting ?? null,
    spend,
    estimate: estimateOf(timingsOf(plan, now), live.lanes, spend.cost_usd),
  };
}

/** What the turns that have ended used. The plan must have been opened with `resourceFold`. */
export function recordedUsage({ history }: Plan): Usage {
  const { cost_usd, provider_tokens } = recordedQuantities(history.stateOf(resourceFold));
  const numberOf = ({ value }: typeof cost_usd): number | null => (value === null ? null : Number(value));
  return { cost_usd: numberOf(cost_usd), tokens: numberOf(provider_tokens) };
}

export function totalOf(usages: readonly Usage[]): Usage {
  const sum = (key: keyof Usage): number | null =>
    usages.reduce<number | null>((total, one) => (one[key] === null ? total : (total ?? 0) + one[key]), null);
  return { cost_usd: sum("cost_usd"), tokens: sum("tokens") };
}

function laneStatusOf({ dir }: Plan, { task, kind, doing, since, account, run }: LiveStep): LaneStatus {
  const {
    lines = [],
    cost_usd = null,
    tokens = null,
  } = run === undefined ? {} : activityOf(dir, run, LINES_SHOWN);
  return {
    ...{ task: task ?? null, step: kind, doing, since, account: account ?? null, run: run ?? null },
    activity: lines.map((line) => cut(line, LINE_LENGTH)),
    cost_usd,
    tokens,
  };
}

function timingsOf(plan: Plan, now: number): TaskTiming[] {
  return plan.index.order.map((task) => {
    const attempt = attemptOf(plan, task.id);
    const end = attempt?.done ? Date.parse(attempt.done.ts) : now;
    return {
      id: task.id,
      after: task.prerequisites,
      isParallel: task.parallel_safe === true,
      isDone: isTaskDone(plan, task),
      seconds: attempt?.byAgent ? Math.max(0, end - Date.parse(attempt.startedAt)) / 1000 : undefined,
    };
  });
}
