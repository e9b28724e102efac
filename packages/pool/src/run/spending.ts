import type { RunEnd } from "../descriptor/ending.ts";
import type { Usage } from "../descriptor/usage.ts";
import type { Allowance } from "./options.ts";

const STEPS_PER_USD = 10_000;

/** The cap for a CLI that takes one. It is rounded up, so that a run that stops at it has used the budget up. */
export function capOf({ usd }: Allowance = {}): number | undefined {
  return usd === undefined ? undefined : Math.max(1, Math.ceil(usd * STEPS_PER_USD - 1e-6)) / STEPS_PER_USD;
}

/** A CLI that was given `cap` counts better than we can, so it is left to stop itself unless others have spent meanwhile. */
export function overspending(
  { tokens, costUsd }: Usage,
  allowance: Allowance = {},
  cap?: number,
): RunEnd | undefined {
  const { usd = Infinity, tokens: mostTokens = Infinity } = allowance;
  if (tokens?.total && tokens.total >= mostTokens)
    return { ending: "budget", reason: `its ${tokens.total} tokens used up the plan's budget` };
  const stopsItself = cap !== undefined && capOf(allowance) === cap;
  if (costUsd && costUsd >= usd && !stopsItself)
    return { ending: "budget", reason: `its $${costUsd.toFixed(2)} used up the plan's budget` };
  return undefined;
}
