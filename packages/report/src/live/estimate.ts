/* A guess at what a run still needs, from the tasks that it has finished. */

export interface TaskTiming {
  readonly id: string;
  readonly after: readonly string[];
  readonly isParallel: boolean;
  readonly isDone: boolean;
  /** How long it took, or has taken so far. Undefined if no agent has worked on it. */
  readonly seconds: number | undefined;
}

export interface Estimate {
  readonly seconds: number;
  /** Null unless agents report their cost. */
  readonly cost_usd: number | null;
}

/** A task that has outlasted the usual time is still taken to need this share of it. */
const LEAST_SHARE_LEFT = 0.1;

/** Prerequisites must come first. Null until an agent has finished a task, and once all are done. */
export function estimateOf(
  tasks: readonly TaskTiming[],
  lanes: number,
  spent: number | null,
): Estimate | null {
  const times = tasks.flatMap(({ isDone, seconds }) => (isDone ? (seconds ?? []) : []));
  const open = tasks.filter(({ isDone }) => !isDone);
  if (times.length === 0 || open.length === 0) return null;
  // Quick tasks finish first, so those that have already taken longer count too.
  const soFar = medianOf(times);
  const usual = medianOf([...times, ...open.flatMap(({ seconds = 0 }) => (seconds > soFar ? seconds : []))]);

  const ends = new Map<string, number>();
  const shares = { serial: 0, parallel: 0, longestChain: 0 };
  for (const { id, after, isParallel, seconds = 0 } of open) {
    const left = Math.max(LEAST_SHARE_LEFT, 1 - seconds / (usual || 1));
    const end = left + after.reduce((latest, other) => Math.max(latest, ends.get(other) ?? 0), 0);
    ends.set(id, end);
    shares[isParallel ? "parallel" : "serial"] += left;
    shares.longestChain = Math.max(shares.longestChain, end);
  }
  const left = shares.serial + shares.parallel;
  const behind = times.length + open.length - left;
  return {
    seconds: Math.round(
      usual * Math.max(shares.longestChain, shares.serial, shares.parallel / Math.max(1, lanes)),
    ),
    cost_usd: spent === null ? null : Math.round((100 * spent * left) / behind) / 100,
  };
}

/** Not the mean, since one task that waited all night for an answer says nothing of the others. */
function medianOf(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}
