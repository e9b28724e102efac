import type { LaneKind } from "@dwp/cluster/internal";
import type { Task } from "@dwp/contract";
import type { PlanRef } from "@dwp/ledger";
import { isTaskDone } from "@dwp/ledger/queries";
import { NoAccount } from "@dwp/pool";
import { branchOf } from "@dwp/workspace/internal";
import { childOf } from "../effects/child.ts";
import type { RunOptions } from "../options.ts";
import { hasReviewer, placeOf, reviewerFor, type Staff, writerFor } from "../rules/staffing.ts";
import { type Preflight, preflight } from "./preflight.ts";

export interface Assignment {
  readonly task: string;
  /** Tasks of one wave have no prerequisite among each other. */
  readonly wave: number;
  readonly place: LaneKind | "child";
  /** Null if no account has room now. */
  readonly account: string | null;
  readonly reviewer: string | null;
}

export interface Forecast {
  readonly branch: string;
  readonly assignments: readonly Assignment[];
  readonly notices: readonly string[];
}

/** Who would do what, by the accounts' capacity now. It starts nothing and writes nothing in the plan. */
export async function forecastRun(ref: PlanRef, options: RunOptions): Promise<Forecast> {
  const checked = await preflight(ref, options);
  const { plan, notices } = checked;
  const assignments = new Map<string, Assignment>();
  for (const task of plan.index.order.filter((one) => !isTaskDone(plan, one))) {
    const wave = 1 + Math.max(0, ...task.prerequisites.map((id) => assignments.get(id)?.wave ?? 0));
    const peers = [...assignments.values()].filter((other) => other.wave === wave);
    assignments.set(task.id, { task: task.id, wave, ...assign(checked, task, peers) });
  }
  return {
    branch: branchOf(plan),
    assignments: [...assignments.values()].sort((a, b) => a.wave - b.wave),
    notices,
  };
}

function assign(
  { plan, staff }: Preflight,
  task: Task,
  peers: readonly Assignment[],
): Omit<Assignment, "task" | "wave"> {
  if (childOf(plan, task.id)) return { place: "child", account: null, reviewer: null };
  const place = placeOf(plan, task, staff);
  const nameOf = (pick: ReturnType<typeof writerFor>): string | null =>
    pick instanceof NoAccount ? null : pick.account.name;
  const account = nameOf(writerFor(plan, task, place, withLeases(staff, peers)));
  const isReviewed = plan.policy.review !== "final" && hasReviewer(plan, staff);
  return {
    place,
    account,
    reviewer: isReviewed ? nameOf(reviewerFor(account ?? undefined, undefined, staff)) : null,
  };
}

function withLeases(staff: Staff, peers: readonly Assignment[]): Staff {
  const accounts = staff.accounts.map((one) => ({
    ...one,
    leases: one.leases + peers.filter(({ account }) => account === one.account.name).length,
  }));
  return { ...staff, accounts };
}
