import { stepsOf } from "../model/history.ts";
import type { Report } from "../model/report.ts";
import { amount, shortened, timeOf } from "../model/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { fold, tag } from "./parts.ts";
import { type Axis, axisOf, type Mark, type Track, tracksOf } from "./timeline-tracks.ts";

const ROW = 26;
/** Beyond this many at once, bars overlap. */
const MAX_ROWS = 8;
/** The share of the width that one character of a label takes, in percent. */
const CHARACTER = { wide: 0.85, narrow: 2.1 };
const MAX_STEPS = 500;

/** Positions are percentages, so the drawing fits any width while its text keeps its size. */
export function timeline(report: Report): Content {
  const tracks = tracksOf(report);
  if (tracks.length === 0) return false;
  const axis = axisOf(tracks);
  const rows = tracks.map((track) => markup`<span>${track.name}</span>${drawing(track, axis)}`);
  const legend = [
    tag("good", "completed"),
    tag("bad", "failed"),
    tag("warn", "handed off or stopped"),
    tag("busy", "under way"),
  ];
  return markup`<figure class="timeline">${rows}<span></span>${ticks(axis)}</figure>
<p class="legend">${report.agent_runs.length > 0 && legend}<span>Times are UTC. Long waits are drawn shorter.</span></p>
${steps(report)}`;
}

/** The timeline as text, for phones, which cannot hover over a mark, and for screen readers. */
function steps(report: Report): Markup {
  const all = stepsOf(report);
  const lines = all
    .slice(-MAX_STEPS)
    .map(
      ({ at, task, what }) =>
        markup`<article><span class="aside">${timeOf(at)}</span><p>${task && markup`<b>${task}</b> `}${what}</p></article>`,
    );
  const count = all.length > MAX_STEPS ? `the last ${MAX_STEPS} of ${amount(all.length)}` : all.length;
  return markup`<div class="rows steps">${fold(markup`<span class="title">Step by step</span><span class="aside">${count}</span>`, lines)}</div>`;
}

function drawing({ name, marks }: Track, axis: Axis): Markup {
  const xOf = (seq: number): number => axis.get(seq)?.x ?? 0;
  const rowEnds: number[] = [];
  const shapes = new Map<string | Mark, Markup>();
  for (const mark of marks.toSorted((a, b) => a.from.seq - b.from.seq)) {
    const x = xOf(mark.from.seq);
    // Points that fall on the same pixel are drawn once.
    if (mark.to === undefined) shapes.set(x.toFixed(1), dot(mark, x));
    else {
      const end = mark.to ? Math.max(x, xOf(mark.to.seq)) : 100;
      shapes.set(mark, bar(mark, x, end - x, claimRow(rowEnds, x, end)));
    }
  }
  return markup`<svg height="${Math.max(1, rowEnds.length) * ROW}" role="group" aria-label="${name}">${[...shapes.values()]}</svg>`;
}

/** The first row that is free at `start`, which is then taken until `end`. */
function claimRow(rowEnds: number[], start: number, end: number): number {
  const free = rowEnds.findIndex((taken) => taken <= start);
  const row =
    free >= 0 ? free : rowEnds.length < MAX_ROWS ? rowEnds.length : rowEnds.indexOf(Math.min(...rowEnds));
  rowEnds[row] = end;
  return row;
}

function dot({ tone, hint }: Mark, x: number): Markup {
  return markup`<circle class="${tone}" cx="${percent(x)}" cy="${ROW / 2}" r="4.5"><title>${hint}</title></circle>`;
}

function bar({ tone, label, hint }: Mark, x: number, width: number, row: number): Markup {
  const text = Object.entries(CHARACTER).map(([screen, share]) => {
    const room = Math.floor(width / share) - 1;
    return (
      room >= Math.min(4, label.length) &&
      markup`<text class="${screen}" x="5" y="14">${shortened(label, room)}</text>`
    );
  });
  return markup`<svg class="${tone}" x="${percent(x)}" y="${row * ROW + 3}" width="${percent(Math.max(width, 0.2))}" height="20"><title>${hint}</title><rect width="100%" height="100%" rx="4"/>${text}</svg>`;
}

/** Each tick gives the time of the last event at or before it. */
function ticks(axis: Axis): Markup {
  const places = [...axis.values()];
  const spansDays = new Set(places.map(({ at }) => timeOf(at).slice(0, 10))).size > 1;
  const end = places.at(-1)?.x ?? 0;
  const labels = (end === 0 ? [0] : [0, 0.25, 0.5, 0.75, 1]).map((share) => {
    const place = places.findLast(({ x }) => x <= share * end + 1e-6);
    if (!place || share * end - place.x > 5) return false;
    const anchor = share === 0 ? "start" : share === 1 ? "end" : "middle";
    const time = spansDays ? timeOf(place.at).slice(5, 16) : timeOf(place.at).slice(11);
    const x = percent(place.x);
    return markup`<g class="${share % 0.5 !== 0 && "wide"}"><line x1="${x}" x2="${x}" y2="5"/><text x="${x}" y="19" text-anchor="${anchor}">${time}</text></g>`;
  });
  return markup`<svg class="ticks" height="22" aria-hidden="true">${labels}</svg>`;
}

const percent = (value: number): string => `${value.toFixed(2)}%`;
