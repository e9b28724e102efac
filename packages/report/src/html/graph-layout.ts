/* Where the boxes and lines of the task graph go. Pure geometry. */
import type { TaskReport } from "../model/report.ts";

export interface Grid {
  /** The size of one box. */
  readonly width: number;
  readonly height: number;
  /** The space between two stages. */
  readonly gap: number;
  /** A stage with more tasks takes several columns. */
  readonly maxRows: number;
  /** Stages that do not fit wrap to the next line. */
  readonly lineWidth: number;
}

export interface Box {
  readonly task: TaskReport;
  readonly x: number;
  readonly y: number;
}

export interface Layout {
  readonly grid: Grid;
  /** Every edge can be followed from one task to the other. */
  readonly isExact: boolean;
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  /** SVG paths. */
  readonly edges: readonly string[];
  /** Loose ends, where an edge continues on a later line. */
  readonly stubs: readonly string[];
}

/** Edges stop at a stage's sides, so that none seems to join two tasks of one stage. */
interface Placed extends Box {
  readonly line: number;
  readonly left: number;
  readonly right: number;
}

const SPACE = 8;
const STUB = 12;
const ARROW = "m-5 -3l5 3l-5 3";

/** Left to right, each task one stage after its last prerequisite. */
export function stagedLayout(tasks: readonly TaskReport[], grid: Grid): Layout {
  const placed = new Map<string, Placed>();
  const [pitchX, pitchY] = [grid.width + SPACE, grid.height + SPACE];
  const maxColumns = Math.floor((grid.lineWidth - 2 * STUB) / pitchX);
  let [left, top, line, width, height] = [STUB, 1, 0, 0, 0];
  const stages = stagesOf(tasks);
  for (const stage of stages) {
    const columns = Math.min(maxColumns, Math.ceil(stage.length / grid.maxRows));
    const span = columns * pitchX - SPACE;
    if (left + span + STUB > grid.lineWidth) [left, top, line] = [STUB, height + 3 * SPACE, line + 1];
    for (const [index, task] of nearPrerequisites(stage, placed).entries()) {
      const [x, y] = [left + (index % columns) * pitchX, top + Math.floor(index / columns) * pitchY];
      placed.set(task.id, { task, x, y, line, left, right: left + span });
      height = Math.max(height, y + pitchY);
    }
    width = Math.max(width, left + span + STUB);
    left += span + grid.gap;
  }

  const [edges, stubs] = [new Set<string>(), new Set<string>()];
  for (const [from, to] of pairsOf(placed)) {
    const middle = grid.height / 2;
    if (from.line === to.line) edges.add(edgeBetween(from, to, grid));
    else stubs.add(`M${from.right} ${from.y + middle}h${STUB}`).add(`M${to.left} ${to.y + middle}h-${STUB}`);
  }
  const isExact = line === 0 && stages.every(({ length }) => length <= grid.maxRows);
  return { grid, isExact, width, height, boxes: [...placed.values()], edges: [...edges], stubs: [...stubs] };
}

/** One task a row, with its prerequisites as arcs in the margin: it fits any shape of plan. */
export function listLayout(tasks: readonly TaskReport[], grid: Grid): Layout {
  const { width, height, gap } = grid;
  const pitch = height + SPACE;
  const placed = new Map(tasks.map((task, row) => [task.id, { task, x: gap, y: 1 + row * pitch }]));
  const edges = pairsOf(placed).map(([from, to]) => {
    const [y1, y2] = [from.y + height * 0.65, to.y + height * 0.35];
    // The longer an arc, the further out it swings, without ever leaving the margin.
    const reach = Math.round(gap - 10 - (gap * (y2 - y1)) / (y2 - y1 + 3 * pitch));
    return `M${gap} ${y1}C${reach} ${y1} ${reach} ${y2} ${gap - 4} ${y2}h4${ARROW}`;
  });
  return {
    grid,
    isExact: true,
    width: gap + width + 1,
    height: tasks.length * pitch,
    boxes: [...placed.values()],
    edges,
    stubs: [],
  };
}

/** An edge that skips a stage runs between the rows. Behind a box, it would seem to start at that box. */
function edgeBetween(from: Placed, to: Placed, { height, gap }: Grid): string {
  const curve = (x: number, y1: number, y2: number): string =>
    `C${x + gap / 2} ${y1} ${x + gap / 2} ${y2} ${x + gap - 5} ${y2}h5`;
  const [start, end, gutter] = [from.y + height / 2, to.y + height / 2, from.y + height + SPACE / 2];
  const path =
    to.left - from.right === gap
      ? curve(from.right, start, end)
      : `${curve(from.right, start, gutter)}H${to.left - gap}${curve(to.left - gap, gutter, end)}`;
  return `M${from.right} ${start}${path}${ARROW}`;
}

function stagesOf(tasks: readonly TaskReport[]): TaskReport[][] {
  const depths = new Map<string, number>();
  const stages: TaskReport[][] = [];
  for (const task of tasks) {
    const depth = Math.max(-1, ...task.after.map((id) => depths.get(id) ?? -1)) + 1;
    depths.set(task.id, depth);
    stages[depth] ??= [];
    stages[depth].push(task);
  }
  return stages;
}

/** Fewer lines cross when a stage follows the order of the one before it. */
function nearPrerequisites(stage: readonly TaskReport[], placed: ReadonlyMap<string, Box>): TaskReport[] {
  const pull = ({ after }: TaskReport): number =>
    after.reduce((sum, id) => sum + (placed.get(id)?.y ?? 0) / after.length, 0);
  return stage.toSorted((a, b) => pull(a) - pull(b));
}

function pairsOf<B extends Box>(placed: ReadonlyMap<string, B>): [from: B, to: B][] {
  return [...placed.values()].flatMap((to) => to.task.after.map((id): [B, B] => [placed.get(id) as B, to]));
}
