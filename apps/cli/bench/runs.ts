/* Figures of whole runs, which are not multiples of Node's start. */
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { dwp, time } from "./process.ts";
import { approved, repository, withAgents } from "./repository.ts";

export interface RunFigure {
  readonly name: string;
  readonly work: string;
  readonly target: number;
  measure(): { value: number; detail: string };
}

interface Reading {
  readonly processes: number;
  readonly cpuMs: number;
}

const WATCH_LEAD = resolve("bench/watch-lead.cjs");
const [AGENT_SECONDS, CHECK_SECONDS] = [6, 3];
/** The first tasks also pay for new workspaces, so the count begins after them. */
const [FIRST_COUNTED, LAST_COUNTED] = [4, 24];

export const RUN_FIGURES: readonly RunFigure[] = [
  {
    name: "queue-12",
    work: "12 tasks on 4 lanes, over their floor",
    target: 1.8,
    measure: () => overFloor(12, 4),
  },
  {
    name: "queue-96",
    work: "96 tasks on 16 lanes, over their floor",
    target: 2.5,
    measure: () => overFloor(96, 16),
  },
  { name: "processes", work: "processes that the lead starts for each task", target: 30, measure: processes },
  {
    name: "cpu-10k",
    work: "CPU a task early in a plan of 10,000, over that in one of 30",
    target: 1.3,
    measure: earlyCpu,
  },
];

function overFloor(tasks: number, lanes: number): ReturnType<RunFigure["measure"]> {
  const shape = { tasks, chain: 1, checkSeconds: CHECK_SECONDS };
  const root = withAgents(approved(repository(shape)), { count: lanes, seconds: AGENT_SECONDS });
  const seconds = time(dwp(root, "run", "--lanes", String(lanes))).ms / 1000;
  const floor = Math.ceil(tasks / lanes) * AGENT_SECONDS + CHECK_SECONDS;
  return { value: seconds / floor, detail: `${seconds.toFixed(1)} s, over ${floor} s` };
}

function processes(): ReturnType<RunFigure["measure"]> {
  const tasks = 100;
  const total = readingsOf(tasks).at(-1)?.processes ?? Number.NaN;
  return { value: total / tasks, detail: `${total} for ${tasks} tasks` };
}

function earlyCpu(): ReturnType<RunFigure["measure"]> {
  const [small, large] = [30, 10_000].map((tasks) => {
    const readings = readingsOf(tasks, LAST_COUNTED);
    const after = (count: number): number => readings[count - 1]?.cpuMs ?? Number.NaN;
    return (after(LAST_COUNTED) - after(FIRST_COUNTED)) / (LAST_COUNTED - FIRST_COUNTED);
  }) as [number, number];
  return { value: large / small, detail: `${large.toFixed(0)} ms, over ${small.toFixed(0)} ms` };
}

/** One for each task that was done, and one for the end. */
function readingsOf(tasks: number, stopAfter = 0): Reading[] {
  const root = withAgents(approved(repository({ tasks })));
  const [node = "", ...args] = dwp(root, "run").argv;
  const { output, status } = spawnSync(node, ["-r", WATCH_LEAD, ...args], {
    cwd: root,
    env: { ...process.env, BENCH_STOP_AFTER: String(stopAfter) },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: Infinity,
  });
  if (status !== (stopAfter > 0 ? 130 : 0))
    throw new Error(`run exited ${status}:\n${output[1]}${output[2]}`);
  return String(output[3])
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
