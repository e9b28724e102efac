import { lazySchema } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { maybe, maybeNumber } from "../../descriptor/lenient.ts";
import { type QuotaWindow, usedWindow } from "../../descriptor/quota.ts";

const WINDOW_MINUTES: Readonly<Record<string, number>> = { five_hour: 5 * 60, seven_day: 7 * 24 * 60 };

const use = lazySchema(() => z.object({ used_percentage: maybeNumber(), resets_at: maybeNumber() }));
const statusLine = lazySchema(() => z.object({ rate_limits: z.record(z.string(), maybe(use())) }));

/** The quota in the JSON that Claude Code gives to a status-line command. */
export function statusLineWindows(input: unknown): QuotaWindow[] {
  const limits = z.safeParse(statusLine(), input).data?.rate_limits ?? {};
  return Object.entries(limits).flatMap(([name, window]) =>
    claudeWindow(name, window?.used_percentage, window?.resets_at),
  );
}

/** A window by Claude's name for it. A model's own window does not bind the account, and is left out. */
export function claudeWindow(name: string, usedPct: number | undefined, resetsAt?: number): QuotaWindow[] {
  const minutes = WINDOW_MINUTES[name];
  return minutes && usedPct !== undefined ? [usedWindow(minutes, usedPct, resetsAt)] : [];
}
