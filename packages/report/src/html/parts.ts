import type { TaskState } from "@dwp/ledger";
import type { Fact } from "../model/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";

/** A class that sets the colours of whatever is inside it. */
export type Tone = "good" | "bad" | "warn" | "busy" | "quiet";

/** A state has a sign as well as a tone, so that colour is never the only cue. */
export const STATES: Readonly<Record<TaskState, { tone: Tone; sign: string }>> = {
  done: { tone: "good", sign: "✓" },
  in_progress: { tone: "busy", sign: "▸" },
  blocked: { tone: "bad", sign: "!" },
  ready: { tone: "quiet", sign: "○" },
  waiting: { tone: "quiet", sign: "·" },
};

export function tag(tone: Tone, label: string): Markup {
  return markup`<span class="tag ${tone}">${label}</span>`;
}

export function list(items: readonly Content[]): Markup {
  return markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

export function fold(summary: Content, body: Content, isOpen = false): Markup {
  return markup`<details${isOpen && " open"}><summary>${summary}</summary>${body}</details>`;
}

export function facts(all: readonly Fact[]): Markup {
  const entries = all.map(
    ([term, values]) => markup`<dt>${term}</dt><dd>${values.length > 1 ? list(values) : values}</dd>`,
  );
  return markup`<dl>${entries}</dl>`;
}

/** Nothing, where there are no rows. */
export function rows(items: readonly Content[]): Content {
  return items.length > 0 && markup`<div class="rows">${items}</div>`;
}

/** Parts of a whole, side by side. Drawn as SVG, since the live page's policy allows no `style` attribute. */
export function bar(name: string, parts: readonly { look: string; size: number }[], whole: number): Markup {
  const percent = (size: number): string => `${((100 * size) / (whole || 1)).toFixed(1)}%`;
  const rects = parts.map(({ look, size }, at) => {
    const before = parts.slice(0, at).reduce((sum, part) => sum + part.size, 0);
    return (
      size > 0 &&
      markup`<rect class="${look}" x="${percent(before)}" width="${percent(size)}" height="100%"/>`
    );
  });
  return markup`<svg class="${name}" aria-hidden="true">${rects}</svg>`;
}

export const code = (text: string): Markup => markup`<code>${text}</code>`;
