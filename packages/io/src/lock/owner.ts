import { randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { instantOf, isJsonObject, stringOf } from "@dwp/wire";
import { errorCode } from "../files/errors.ts";
import { isThisHost, thisHost } from "../machine.ts";
import { isProcessAlive, processStartMark } from "../process/table.ts";

export const OWNER_FILE = "owner.json";

/** The standard's age for a lock nobody refreshes. We use it only where the holder's pid cannot be asked. */
const STALE_SECONDS = 900;

/** `owner.json`: the standard's five keys, then ours, which the reference ignores. */
export interface Owner {
  readonly epoch_ts: number;
  readonly host: string;
  readonly identity: string;
  readonly pid: number;
  readonly ts: string;
  readonly machine_id?: string | undefined;
  readonly pid_namespace?: string | undefined;
  readonly start_mark?: string | undefined;
  /** Tells one hold from the next by the same process. */
  readonly token?: string | undefined;
}

/** What was read from an owner file. `owner` is absent if the file is missing or makes no sense. */
export interface Sighting {
  readonly text: string;
  readonly owner?: Owner;
}

export function newOwner(): Owner {
  return {
    epoch_ts: Date.now() / 1000,
    ...thisHost(),
    identity: `dwp pid:${process.pid}`,
    pid: process.pid,
    pid_namespace: pidNamespace(),
    start_mark: processStartMark(process.pid),
    token: randomUUID(),
    ts: instantOf(Date.now()),
  };
}

export function ownerText(owner: Owner): string {
  return `${JSON.stringify({ ...owner, epoch_ts: Date.now() / 1000 })}\n`;
}

export function readOwner(path: string): Sighting {
  let text = "";
  try {
    text = readFileSync(path, "utf8");
    const owner = ownerIn(JSON.parse(text));
    return owner ? { text, owner } : { text };
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === "ENOENT") return { text };
    throw error;
  }
}

/** Its holder may be alive, so a file with a time is an owner's. A field that makes no sense counts as unknown. */
function ownerIn(value: unknown): Owner | undefined {
  if (!isJsonObject(value) || typeof value.epoch_ts !== "number") return undefined;
  return {
    epoch_ts: value.epoch_ts,
    host: stringOf(value.host) ?? "an unknown host",
    identity: stringOf(value.identity) ?? "an unknown writer",
    pid: typeof value.pid === "number" ? value.pid : Number.NaN,
    ts: stringOf(value.ts) ?? "at an unknown time",
    machine_id: stringOf(value.machine_id),
    pid_namespace: stringOf(value.pid_namespace),
    start_mark: stringOf(value.start_mark),
    token: stringOf(value.token),
  };
}

export function isGone(owner: Owner): boolean {
  if (!sharesOurPids(owner)) return Date.now() / 1000 - owner.epoch_ts > STALE_SECONDS;
  return !isProcessAlive(owner.pid, owner.start_mark);
}

export function describeOwner(owner: Owner): string {
  return `${owner.identity} (started ${owner.ts})${isThisHost(owner) ? "" : ` on ${owner.host}`}`;
}

/** A sandbox or container may have our host name, yet number its processes by itself. */
export function sharesOurPids(owner: Owner): boolean {
  const { pid, pid_namespace } = owner;
  return isThisHost(owner) && Number.isInteger(pid) && (!pid_namespace || pid_namespace === pidNamespace());
}

function pidNamespace(): string | undefined {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return undefined;
  }
}
