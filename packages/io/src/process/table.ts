import { readdirSync, readFileSync } from "node:fs";
import { errorCode } from "../files/errors.ts";
import { outputNow } from "./spawn.ts";

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  /** Known on Linux only. */
  readonly session?: number;
  readonly zombie: boolean;
  readonly started: string;
}

/** Elsewhere each look at the table starts `ps`. */
export const HAS_PROC = process.platform === "linux";

let own: ProcessEntry[] | undefined;

/** A zombie counts as dead: in a container, nothing may ever reap it. So does a pid that was reused since `startMark`. */
export function isProcessAlive(pid: number, startMark?: string): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== "EPERM") return false;
  }
  const entry = entryOf(pid);
  return !entry || (!entry.zombie && (!startMark || startMark === entry.started));
}

/** Constant for one process and different for a later one that reuses its pid. */
export function processStartMark(pid: number): string | undefined {
  return entryOf(pid)?.started;
}

/** Empty where a sandbox hides the table. */
export function liveProcesses(): ProcessEntry[] {
  return (HAS_PROC ? pidsInProc().flatMap(fromProc) : fromPs(["-A"])).filter(({ zombie }) => !zombie);
}

/** The processes that were started with this tag in their environment, of those that we may look into. */
export function pidsWithTag(tag: string): number[] {
  const found = HAS_PROC
    ? pidsInProc().filter((pid) => procFile(pid, "environ")?.includes(tag))
    : ps(["-AEww"], ["pid", "command"])
        .split("\n")
        .filter((line) => line.includes(tag));
  return found.map((text) => Number.parseInt(text, 10));
}

/** False only if the table shows that no process is left of those that began since one with this `processStartMark`. */
export function mayHaveStartedSince(startMark: string | undefined): boolean {
  if (!HAS_PROC || !startMark) return true;
  // One that is listed and then gone may have forked in between.
  return pidsInProc().some((pid) => !(Number(fromProc(pid)[0]?.started) < Number(startMark)));
}

/** Looked up once: every lock asks for it, and on macOS each look starts `ps`. */
export function ownEntry(): ProcessEntry | undefined {
  own ??= lookUp(process.pid);
  return own[0];
}

function entryOf(pid: number): ProcessEntry | undefined {
  return pid === process.pid ? ownEntry() : lookUp(pid)[0];
}

function lookUp(pid: number): ProcessEntry[] {
  return HAS_PROC ? fromProc(String(pid)) : fromPs(["-p", String(pid)]);
}

function pidsInProc(): string[] {
  try {
    return readdirSync("/proc").filter((name) => /^\d/.test(name));
  } catch {
    return [];
  }
}

function procFile(pid: string, name: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return undefined;
  }
}

function fromProc(pid: string): ProcessEntry[] {
  const stat = procFile(pid, "stat");
  if (!stat) return [];
  // The fields of proc(5) from the third on; the second, the name, may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group, session] = fields;
  const zombie = state === "Z" || state === "X";
  return [
    {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: Number(session),
      zombie,
      started: fields[19] ?? "",
    },
  ];
}

function fromPs(selection: readonly string[]): ProcessEntry[] {
  const listing = ps(selection, ["pid", "ppid", "pgid", "stat", "lstart"]);
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*\S)/gm)].map(
    ([, pid, parent, group, state = "", started = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      zombie: state.startsWith("Z"),
      started,
    }),
  );
}

function ps(selection: readonly string[], columns: readonly string[]): string {
  const format = columns.flatMap((column) => ["-o", `${column}=`]);
  return outputNow(["/bin/ps", ...selection, ...format], { LC_ALL: "C", TZ: "UTC" });
}
