// A lead store in one file: --store logfile:///path/to/file. It shows the interface, and is no store for real work:
// the log is never compacted. Every swap is appended, and the order of the lines says which of them won.
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";

function replay(path) {
  const held = new Map();
  const winners = new Set();
  const valueAt = (key, time) => (held.get(key)?.ends > time ? held.get(key).next : undefined);
  for (const line of readFileSync(path, "utf8").split("\n").slice(0, -1)) {
    const { id, key, seen, next, at, ttlSeconds = Infinity } = JSON.parse(line);
    if (valueAt(key, at) !== seen) continue;
    held.set(key, { next, ends: at + ttlSeconds * 1000 });
    winners.add(id);
  }
  const all = [...held.keys()].map((key) => [key, valueAt(key, Date.now())]);
  return { winners, values: new Map(all.filter(([, value]) => value !== undefined)) };
}

/** @type {import("@dwp/succession/store").AddonStore} */
export default {
  interface: 1,
  open(url) {
    const path = url.slice("logfile://".length);
    appendFileSync(path, "");
    return {
      get: async (key) => replay(path).values.get(key),
      list: async (prefix) => [...replay(path).values].filter(([key]) => key.startsWith(prefix)),
      async swap(key, seen, next, ttlSeconds) {
        const id = randomUUID();
        appendFileSync(path, `${JSON.stringify({ id, key, seen, next, ttlSeconds, at: Date.now() })}\n`);
        return replay(path).winners.has(id);
      },
    };
  },
};
