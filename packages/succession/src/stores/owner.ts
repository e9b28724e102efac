import { readFileSync, readlinkSync } from "node:fs";
import { hostname, networkInterfaces } from "node:os";
import { thisHost } from "@dwp/io/internal";
import { isProcessAlive, processStartMark } from "@dwp/io/process";
import { digestOf } from "@dwp/wire";

export interface Owner {
  readonly host: string;
  /** Equal only where pids mean the same. A host name is not enough: many machines are called `ubuntu`. */
  readonly pid_space: string;
  readonly pid: number;
  readonly start?: string;
}

let self: Owner | undefined;

export function thisProcess(): Owner {
  self ??= {
    host: hostname(),
    pid_space: digestOf(thisHost().machine_id ?? [hostname(), machineMarks()]).slice(0, 16),
    pid: process.pid,
    start: processStartMark(process.pid),
  };
  return self;
}

export function isOfThisMachine({ host, pid_space }: Owner): boolean {
  return host === hostname() || pid_space === thisProcess().pid_space;
}

/** Only a process of this machine can be known dead before its heartbeat runs out. */
export function isKnownDead({ pid_space, pid, start }: Owner): boolean {
  return pid_space === thisProcess().pid_space && !isProcessAlive(pid, start);
}

function machineMarks(): string[] {
  if (process.platform === "linux") {
    return [readFileSync("/proc/sys/kernel/random/boot_id", "utf8"), readlinkSync("/proc/self/ns/pid")];
  }
  return Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ mac }) => mac));
}
