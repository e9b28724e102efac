import { Refusal } from "@dwp/wire";

export const DEFAULT_LANES = 4;
const MAX_LANES = 32;

export function lanesRefusal(lanes = DEFAULT_LANES): Refusal | undefined {
  if (Number.isInteger(lanes) && lanes >= 1 && lanes <= MAX_LANES) return undefined;
  return new Refusal({
    kind: "usage",
    code: "limit_exceeded",
    message: `A run has 1 to ${MAX_LANES} lanes, not ${lanes}.`,
    next: `Pass another --lanes, or leave it out for ${DEFAULT_LANES}.`,
  });
}
