import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createExclusive, listDir, writeAtomic } from "@dwp/io";
import type { Grip } from "./backend.ts";
import { type Holding, parseHolding } from "./holding.ts";
import { isKnownDead } from "./owner.ts";
import { readIfPresent, unlessMissing } from "./stored.ts";

// A hold is the file `<key>+<n>` with the highest n, and its modification time is the heartbeat. A dead hold is
// never overwritten: contenders create n + 1 exclusively, so one wins with no lock for a stopped process to sit on.

export interface FileHold {
  readonly key: string;
  readonly holding: Holding;
  /** `silent`: the heartbeat has stopped, though the process may still exist. */
  readonly state: "live" | "silent" | "ended";
}

const RELEASED = new Date(0);

export function grabFile(dir: string, key: string, holding: Holding): Grip | undefined {
  const newest = (): number => generations(dir).get(key) ?? 0;
  const last = newest();
  if (readHold(dir, key, last)?.state === "live") return undefined;

  const path = pathOf(dir, key, last + 1);
  // A slow contender can recreate a number that has since been taken and cleared away.
  if (!createExclusive(path, JSON.stringify(holding)) || newest() !== last + 1) return undefined;
  rmSync(pathOf(dir, key, last), { force: true });

  const touch = (time: Date): void => unlessMissing(() => utimesSync(path, time, time));
  return {
    async renew(): Promise<boolean> {
      touch(new Date());
      return newest() === last + 1;
    },
    update: async (next) => writeAtomic(path, JSON.stringify(next)),
    release: async () => touch(RELEASED),
  };
}

/** The newest hold of each key. */
export function readHolds(dir: string): FileHold[] {
  return [...generations(dir)].flatMap(([key, generation]) => readHold(dir, key, generation) ?? []);
}

function generations(dir: string): Map<string, number> {
  const newest = new Map<string, number>();
  for (const name of listDir(dir)) {
    const [, encoded, generation] = /^(.+)\+(\d+)$/.exec(name) ?? [];
    if (encoded === undefined) continue;
    const key = decodeURIComponent(encoded);
    newest.set(key, Math.max(Number(generation), newest.get(key) ?? 0));
  }
  return newest;
}

function readHold(dir: string, key: string, generation: number): FileHold | undefined {
  const path = pathOf(dir, key, generation);
  // The clock is read first, so that a reader that stalls here cannot mistake a fresh heartbeat for an old one.
  const now = Date.now();
  const beatAt = unlessMissing(() => statSync(path).mtimeMs);
  const text = readIfPresent(path);
  if (!text || beatAt === undefined) return undefined;
  const holding = parseHolding(text, path);
  if (beatAt === RELEASED.getTime() || isKnownDead(holding.owner)) return { key, holding, state: "ended" };
  return { key, holding, state: now - beatAt < holding.ttl_s * 1000 ? "live" : "silent" };
}

function pathOf(dir: string, key: string, generation: number): string {
  return join(dir, `${encodeURIComponent(key)}+${generation}`);
}
