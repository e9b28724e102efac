import { someOf } from "@dwp/wire";
import type { TaskReport } from "../model/report.ts";
import { spaced } from "../model/wording.ts";
import { type Box, type Grid, type Layout, listLayout, stagedLayout } from "./graph-layout.ts";
import { type Markup, markup } from "./markup.ts";
import { STATES, tag } from "./parts.ts";

/** With more tasks than this, each is drawn as its number. */
const MAX_TITLED = 40;

const CARDS: Grid = { width: 190, height: 66, gap: 40, maxRows: 8, lineWidth: 910 };
const WIDE_LIST: Grid = { ...CARDS, width: 640, height: 30, gap: 120 };
const NARROW_LIST: Grid = { ...CARDS, width: 270, height: 48, gap: 44 };
const CHIPS: Grid = { width: 30, height: 22, gap: 20, maxRows: 25, lineWidth: 910 };
const NARROW_CHIPS: Grid = { ...CHIPS, maxRows: 12, lineWidth: 320 };

type Face = (box: Box, grid: Grid) => Markup;

/** Drawn twice, since a page with no script cannot lay it out again for a phone. */
export function graph(tasks: readonly TaskReport[]): Markup {
  const legend = Object.entries(STATES).map(([state, { tone, sign }]) => {
    const count = tasks.filter((task) => task.state === state).length;
    return count > 0 && tag(tone, `${sign} ${count} ${spaced(state)}`);
  });
  const isTitled = tasks.length <= MAX_TITLED;
  const key = isTitled
    ? "An arrow leads to what has to wait."
    : "Tasks are numbered, in blocks: each block waits for earlier ones.";
  return markup`<figure>${isTitled ? titled(tasks) : numbered(tasks)}</figure>
<p class="legend">${legend}<span>${key} Select a task to open it.</span></p>`;
}

/** In stages where that shows every edge whole, else as a list. */
function titled(tasks: readonly TaskReport[]): Markup[] {
  const staged = stagedLayout(tasks, CARDS);
  return [
    staged.isExact
      ? drawing("wide cards", staged, titleFace)
      : drawing("wide list", listLayout(tasks, WIDE_LIST), titleFace),
    drawing("narrow", listLayout(tasks, NARROW_LIST), titleFace),
  ];
}

function numbered(tasks: readonly TaskReport[]): Markup[] {
  const numbers = new Map(tasks.map((task, index) => [task, index + 1]));
  const face: Face = ({ task }, { width }) =>
    markup`<text x="${width / 2}" y="15" text-anchor="middle">${numbers.get(task)}</text>`;
  return [
    drawing("wide", stagedLayout(tasks, CHIPS), face),
    drawing("narrow", stagedLayout(tasks, NARROW_CHIPS), face),
  ];
}

function drawing(classes: string, { grid, width, height, edges, stubs, boxes }: Layout, face: Face): Markup {
  return markup`<svg class="graph ${classes}" width="${width}" viewBox="0 0 ${width} ${height}" role="group" aria-label="Task graph">
<path class="edge" d="${edges.join("")}"/><path class="edge stub" d="${stubs.join("")}"/>${boxes.map((box) => node(box, grid, face))}</svg>`;
}

function node(box: Box, grid: Grid, face: Face): Markup {
  const { id, title, state, after } = box.task;
  const hint = `${id}: ${title}\n${spaced(state)}${after.length > 0 ? `; after ${someOf(after)}` : ""}`;
  return markup`<a href="#${id}" class="${STATES[state].tone} ${state}"><title>${hint}</title>
<svg x="${box.x}" y="${box.y}" overflow="visible"><rect width="${grid.width}" height="${grid.height}" rx="6"/>${face(box, grid)}</svg></a>`;
}

/** As HTML, so that the browser, which knows the font, wraps and shortens the title. */
function titleFace({ task: { id, title, state } }: Box, { width, height }: Grid): Markup {
  return markup`<foreignObject width="${width}" height="${height}"><div class="face"><b>${title}</b><small>${STATES[state].sign} ${id}</small></div></foreignObject>`;
}
