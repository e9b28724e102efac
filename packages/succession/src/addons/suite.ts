import { deepStrictEqual as equal, ok } from "node:assert";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { LeadStore } from "./interface.ts";

export interface StoreTest {
  readonly name: string;
  /** Rejects if the store fails it. */
  run(): Promise<void>;
}

/** Two connections to one store, and a key that is also a prefix which no other test uses. */
type Check = (one: LeadStore, other: LeadStore, key: string) => Promise<void>;

const RACERS = 8;
const TTL_SECONDS = 2;
/** A busy machine may be late in ending a key. */
const PATIENCE_MS = 15_000;

const CHECKS: Readonly<Record<string, Check>> = {
  async "a write is seen at once by another connection"(one, other, key): Promise<void> {
    equal(await other.get(key), undefined);
    equal(await one.swap(key, undefined, "a"), true);
    equal(await other.get(key), "a");
    equal(await one.swap(key, "a", "b"), true);
    equal(await other.get(key), "b");
    equal(await one.swap(key, "b", undefined), true);
    equal([await other.get(key), [...(await other.list(key))]], [undefined, []]);
  },

  async "a swap from a value that the key does not hold changes nothing"(one, other, key): Promise<void> {
    equal(await one.swap(key, "a", "b"), false);
    await one.swap(key, undefined, "a");
    equal(await other.swap(key, undefined, "b"), false);
    equal(await other.swap(key, "A", "b"), false);
    equal(await other.swap(key, "b", undefined), false);
    equal(await one.get(key), "a");
  },

  async "of racers that create, change or delete a key, one wins"(one, other, key): Promise<void> {
    const race = async (
      seen: string | undefined,
      next: (racer: number) => string | undefined,
    ): Promise<string | undefined> => {
      const swaps = Array.from({ length: RACERS }, (_, at) =>
        (at % 2 ? one : other).swap(key, seen, next(at)),
      );
      const won = await Promise.all(swaps);
      equal(won.filter(Boolean).length, 1);
      equal(await one.get(key), next(won.indexOf(true)));
      return one.get(key);
    };
    const created = await race(undefined, (racer) => `created by ${racer}`);
    await race(await race(created, (racer) => `changed by ${racer}`), () => undefined);
  },

  async "a prefix is plain text, and keys and values come back whole"(one, other, key): Promise<void> {
    const inside = new Map([
      [`${key}%_*/a b:1`, 'één "2"\n'],
      [`${key}%_*/c/../d`, "x".repeat(256 * 1024)],
    ]);
    const outside = new Map([`${key}abc/e`, `${key}%_*`, `x${key}%_*/`].map((name) => [name, "other"]));
    const all = [...inside, ...outside];
    for (const [name, value] of all) await one.swap(name, undefined, value);
    equal(new Map(await other.list(`${key}%_*/`)), inside);
    for (const [name, value] of all) equal(await other.swap(name, value, undefined), true);
  },

  async "a key ends a time to live after its last write, and is then free"(one, other, key): Promise<void> {
    await one.swap(`${key}kept`, undefined, "kept");
    await one.swap(key, undefined, "held", TTL_SECONDS);
    await sleep(TTL_SECONDS * 250);
    const renewedAt = performance.now();
    equal(await one.swap(key, "held", "held", TTL_SECONDS), true);
    while ((await other.get(key)) !== undefined) {
      ok(performance.now() - renewedAt < PATIENCE_MS, "the key did not end");
      await sleep(50);
    }
    // A wall clock counts whole milliseconds, and may drift a little from ours.
    ok(performance.now() - renewedAt > TTL_SECONDS * 990, "the key ended too soon");
    equal(new Map(await other.list(key)), new Map([[`${key}kept`, "kept"]]));
    equal(await one.swap(key, "held", "held", TTL_SECONDS), false);
    equal(await other.swap(key, undefined, "next", TTL_SECONDS), true);
  },
};

/** What a lead store must pass, for any test runner. Each call of `open` gives a new connection to the same store. */
export function leadStoreSuite(open: () => LeadStore | Promise<LeadStore>): StoreTest[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    run: async () => check(await open(), await open(), `dwp/suite/${randomUUID()}/`),
  }));
}
