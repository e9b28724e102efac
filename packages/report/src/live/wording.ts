/* The phrases about a run and its result that the terminal and the page share. */
import type { Instant } from "@dwp/wire";
import type { Estimate } from "./estimate.ts";
import type { RunStatus, Usage } from "./run-status.ts";

export const QUEUE_STATES = { gating: "being gated", gated: "gated", failed: "failed" } as const;

/** As on a stopwatch: `4:07`, or `1:04:07`. */
export function elapsedText(since: Instant, now: number): string {
  const seconds = Math.max(0, Math.floor((now - Date.parse(since)) / 1000));
  const two = (value: number): string => String(value % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
}

export const usdText = (cost: number): string => `${cost.toFixed(2)} USD`;

/** Empty if nothing was reported. */
export function usageText({ cost_usd, tokens }: Usage): string {
  const parts = [
    cost_usd !== null && usdText(cost_usd),
    // `toLocaleString` would load the locale data, which takes as long as the rest of `dwp status`.
    tokens !== null && `${String(tokens).replace(/\B(?=(\d{3})+$)/g, ",")} tokens`,
  ];
  return parts.filter(Boolean).join(", ");
}

export function timeLeftText({ seconds }: Estimate): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return "under a minute";
  return minutes < 90 ? `about ${minutes} min` : `about ${Math.round(minutes / 30) / 2} h`;
}

export function estimateText(estimate: Estimate): string {
  return `${timeLeftText(estimate)}${estimate.cost_usd ? `, and ${usdText(estimate.cost_usd)}` : ""}`;
}

export function queueText(queue: RunStatus["queue"]): string {
  return queue.map(({ task, state }) => `${task} (${QUEUE_STATES[state]})`).join(", ");
}

export function landedText({
  onto,
  commit,
  url,
}: {
  onto: string;
  commit: string;
  url: string | null;
}): string {
  return url ? `A pull request to ${onto} has it: ${url}` : `It is on ${onto}, at ${commit.slice(0, 12)}`;
}
