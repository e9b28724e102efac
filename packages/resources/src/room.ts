import { sum } from "./amounts.ts";
import type { Usage } from "./records.ts";
import { type Books, type Budget, pendingOf, standingsOf } from "./standing.ts";
import { isMetered, type Metered, readUnit } from "./units.ts";

/** The limits that bind an agent while it runs, by id. */
export function meteredLimitsOf(budget: Budget): string[] {
  return standingsOf(budget).flatMap(({ enforced, measure, limit }) =>
    enforced && isMetered(measure) ? limit.id : [],
  );
}

export interface RunningAgent {
  readonly id: string;
  readonly limits: readonly string[];
  readonly mayUseReserve?: boolean | undefined;
}

/**
 * The most that a running agent may use in all. `running` has what each open run has used so far, by delegation id:
 * that counts in place of its reservation.
 */
export function roomFor(
  { contract, state }: Books,
  agent: RunningAgent,
  running: ReadonlyMap<string, Usage>,
): Usage {
  const room: Partial<Record<Metered, number>> = {};
  for (const limit of contract.resource_envelope.limits) {
    const measure = readUnit(limit.unit)?.measure;
    if (!agent.limits.includes(limit.id) || !isMetered(measure)) continue;
    const others = [...running].map(([id, used]) =>
      id === agent.id || state.measuredRuns.has(id) ? 0 : (used[measure] ?? 0),
    );
    const reserved = pendingOf(state, limit, (key) => key !== agent.id && !running.has(key));
    const spent = Number(state.observed.get(limit.id)?.written ?? 0);
    const kept = agent.mayUseReserve ? 0 : Number(limit.reserve ?? 0);
    const left = sum(Number(limit.limit), -sum(kept, spent, reserved, ...others));
    room[measure] = Math.min(left, room[measure] ?? Infinity);
  }
  return room;
}
