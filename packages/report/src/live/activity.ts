/* What an agent has said and done so far, as lines for people. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import {
  ACTIVITY_FILE,
  type ActivityEntry,
  liveProcess,
  readActivity,
  readFact,
  readRun,
  runFilePointer,
} from "@dwp/delegation/internal";
import { unlessRefused } from "@dwp/wire";

export interface Activity {
  /** The last ones, oldest first. */
  readonly lines: readonly string[];
  readonly cost_usd: number | null;
  readonly tokens: number | null;
}

/** The tails that are tried in turn: parsing entries is most of what a lane costs `dwp status`. */
const TAIL_BYTES = [1024, 4096, 32 * 1024];

export function activityOf(planDir: string, run: string, most: number): Activity {
  const dir = join(planDir, runFilePointer(run));
  const size = statSync(join(dir, ACTIVITY_FILE), { throwIfNoEntry: false })?.size ?? 0;
  const usage = unlessRefused(() => readFact({ dir }, "usage"));
  let lines: string[] = [];
  for (const bytes of TAIL_BYTES) {
    lines = activitySince(planDir, run, Math.max(0, size - bytes)).lines;
    if (lines.length >= most || bytes >= size) break;
  }
  return {
    lines: lines.slice(-most),
    cost_usd: usage?.cost_usd ?? null,
    tokens: usage?.tokens?.total ?? null,
  };
}

/** `next` is the byte to go on from. */
export function activitySince(planDir: string, run: string, from: number): { lines: string[]; next: number } {
  const { entries, next } = readActivity({ dir: join(planDir, runFilePointer(run)) }, from);
  const text = stripVTControlCharacters(entries.map(textOf).join(""));
  return { lines: text.split(/[\r\n]+/).filter((line) => line.trim()), next };
}

/** Whether a process on this machine is still seeing to the run. */
export function isAtWork(dir: string, id: string): boolean {
  const run = unlessRefused(() => readRun({ dir }, id));
  return run !== undefined && liveProcess(run, "supervisor") !== undefined;
}

function textOf(entry: ActivityEntry): string {
  if (entry.kind === "text") return `${entry.text}\n`;
  if (entry.kind === "tool") return `> ${entry.tool} ${entry.subject.replace(/\s+/g, " ")}\n`;
  return entry.kind === "tool_end" && entry.outcome !== "done" ? `> (${entry.outcome})\n` : "";
}
