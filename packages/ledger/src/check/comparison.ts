/* A check that prints a number, which is judged against the one that it printed on the starting commit. */
import type { CheckPolicy, Policy } from "@dwp/contract";
import { folderOfCheck } from "@dwp/contract/internal";
import { sha256 } from "@dwp/wire";

type Bounds = NonNullable<CheckPolicy["compare"]>;

export interface Comparison extends Bounds {
  /** Without it, the check is only measured. */
  readonly start: number | undefined;
}

const NUMBER = /(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[+-]?\d+)?/gi;

/** Names all that the number depends on, besides the commit. */
export function measureKey(policy: Policy, criterion: string, check: string): string {
  return sha256(
    JSON.stringify([check, folderOfCheck(policy, criterion), policy.checks?.[criterion]?.env]),
  ).slice(0, 16);
}

/** The last number of the first stream that has one. */
export function numberIn(streams: readonly string[]): number | undefined {
  const found = streams.map((text) => text.match(NUMBER)?.at(-1)).find(Boolean);
  return found === undefined ? undefined : Number(found.replaceAll(",", ""));
}

/** Why the number does not do, if it does not. */
export function comparisonFault(
  value: number | undefined,
  { start, at_most, at_least }: Comparison,
): string | undefined {
  if (start === undefined) return undefined;
  if (value === undefined)
    return "The check exited 0, but printed no number to compare with the starting commit's.";
  const fault = (words: string, change: number | string): string =>
    `The check printed ${value}, against ${start} on the starting commit. The plan asks for ${words} ${limitOf(start, change)}, a change of ${change}.`;
  if (at_most !== undefined && value > limitOf(start, at_most)) return fault("at most", at_most);
  if (at_least !== undefined && value < limitOf(start, at_least)) return fault("at least", at_least);
  return undefined;
}

/** Rounded, so that 5% over 100 is 105 and not a hair less. */
function limitOf(start: number, change: number | string): number {
  const amount = typeof change === "number" ? change : (Math.abs(start) * Number.parseFloat(change)) / 100;
  return Number((start + amount).toPrecision(12));
}
