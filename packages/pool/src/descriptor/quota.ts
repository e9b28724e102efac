import { type Instant, instantOf } from "@dwp/wire";

/** One of the rolling quotas that an account is measured against. */
export interface QuotaWindow {
  /** `5h`, `7d`; null where the source names none. */
  name: string | null;
  free_pct: number;
  resets_at: string | null;
}

export interface Reading {
  /** `agent`: reported by the agent CLI, in its output, its status line or its session records. */
  readonly source: "ak" | "program" | "agent";
  readonly at: string;
  readonly windows: QuotaWindow[];
}

/** The answer of a source that was asked just now. */
export interface Probe {
  readonly windows?: QuotaWindow[];
  /** Why there are no windows. */
  readonly problem?: string;
  /** The problem is a missing account or login, so no agent can start either. */
  readonly isUnavailable?: boolean;
}

const DAY_MINUTES = 24 * 60;
/** A weekly quota comes back slowly, so this many percent of it are left for the person. */
const LONG_WINDOW_RESERVE = 10;

/** A window as vendors report it: its length, the share used, and its reset in epoch seconds. */
export function usedWindow(minutes: number, usedPct: number, resetsAt?: number | null): QuotaWindow {
  const reserve = minutes >= 7 * DAY_MINUTES ? LONG_WINDOW_RESERVE : 0;
  return {
    name: lengthName(minutes),
    free_pct: Math.max(0, Math.round((100 - usedPct - reserve) * 10) / 10),
    resets_at: instantOfSeconds(resetsAt) ?? null,
  };
}

export function instantOfSeconds(seconds: number | null | undefined): Instant | undefined {
  const time = new Date((seconds || Number.NaN) * 1000);
  return Number.isNaN(time.getTime()) ? undefined : instantOf(time);
}

export const hasPassed = (instant: Instant | null, now: number): boolean =>
  instant !== null && Date.parse(instant) <= now;

/** The window with the least room; of equals, the one that frees last. A window past its reset is unused. */
export function bindingWindow(windows: readonly QuotaWindow[], now: number): QuotaWindow | undefined {
  return windows
    .map((window) =>
      hasPassed(window.resets_at, now) ? { ...window, free_pct: 100, resets_at: null } : window,
    )
    .sort((a, b) => a.free_pct - b.free_pct || (b.resets_at ?? "").localeCompare(a.resets_at ?? ""))[0];
}

/** A vendor may report one window at a time, so the others are kept. */
export function mergeWindows(older: readonly QuotaWindow[], newer: readonly QuotaWindow[]): QuotaWindow[] {
  return [...new Map([...older, ...newer].map((window) => [window.name, window])).values()];
}

function lengthName(minutes: number): string {
  if (minutes % DAY_MINUTES === 0) return `${minutes / DAY_MINUTES}d`;
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`;
}
