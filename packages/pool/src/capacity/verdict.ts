import type { Instant } from "@dwp/wire";
import { bindingWindow, hasPassed, type Reading } from "../descriptor/quota.ts";
import type { CapacitySettings, Thresholds } from "./settings.ts";

export const VERDICTS = ["ok", "low", "critical", "unknown"] as const;
export type CapacityVerdict = (typeof VERDICTS)[number];

/** All that is known of an account's quota. */
export interface QuotaFacts {
  readonly reading?: Reading | undefined;
  /** The account hit a limit, and rests until then. */
  readonly restsUntil?: Instant | undefined;
  /** Why there is no reading. */
  readonly problem?: string | undefined;
  readonly isUnavailable?: boolean | undefined;
}

/** Shown as it is by `--format json`. */
export interface Capacity {
  readonly account: string;
  readonly verdict: CapacityVerdict;
  readonly headroom_pct: number | null;
  readonly binding_window: string | null;
  readonly resets_at: Instant | null;
  /** `limit`: the account is resting after it hit one. */
  readonly source: Reading["source"] | "limit" | null;
  readonly capped: boolean;
  readonly thresholds: Thresholds;
  /** Why the verdict is `unknown`. */
  readonly reason: string | null;
}

/** The shortest window that vendors have. An older reading can still show that an account is low, but not that it has room. */
const TRUSTED_FOR_MS = 5 * 3600_000;

export function capacityOf(
  account: string,
  { reading, restsUntil, problem }: QuotaFacts,
  { thresholds, cap }: CapacitySettings,
  now: number,
): Capacity {
  const blank = { account, thresholds, binding_window: null, resets_at: null, capped: false, reason: null };
  if (restsUntil && !hasPassed(restsUntil, now))
    return { ...blank, verdict: "critical", headroom_pct: 0, resets_at: restsUntil, source: "limit" };

  const window = bindingWindow(reading?.windows ?? [], now);
  const capped = cap !== undefined && cap < (window?.free_pct ?? 100);
  const headroom = capped ? cap : (window?.free_pct ?? 100);
  const verdict = verdictOf(headroom, thresholds);
  const isMeasured = reading && window && now - Date.parse(reading.at) <= TRUSTED_FOR_MS;
  if (!isMeasured && (verdict === "ok" || !(window || capped))) {
    const reason =
      problem ?? (reading && window ? `the last reading is from ${reading.at}` : "no quota source");
    return { ...blank, verdict: "unknown", headroom_pct: null, source: null, reason };
  }
  const measured = { ...blank, verdict, headroom_pct: headroom, capped, source: reading?.source ?? null };
  // No reset lifts a cap, so a capped account has none to wait for.
  return capped
    ? measured
    : { ...measured, binding_window: window?.name ?? null, resets_at: window?.resets_at ?? null };
}

function verdictOf(headroom: number, { low, critical }: Thresholds): CapacityVerdict {
  if (headroom <= critical) return "critical";
  return headroom <= low ? "low" : "ok";
}
