import { setTimeout as sleep } from "node:timers/promises";
import type { LockOptions } from "@dwp/io";
import { byCodePoint, canonicalJson } from "@dwp/wire";
import type { LeadStore } from "../addons/interface.ts";
import { type LeadEntry, leadEntryFormat } from "../rules/record.ts";
import { type Backend, type Grip, LOOK_EVERY_MS } from "./backend.ts";
import { type Holding, parseHolding } from "./holding.ts";
import { isKnownDead } from "./owner.ts";
import { swapInFolder, withEcho } from "./shared-folder.ts";
import { parseStored } from "./stored.ts";

const [LEAD, HOLDS] = ["lead", "holds/"];
const queueKey = (queue: string): string => `messages/${encodeURIComponent(queue)}/`;

/** A third party's store, under one plan's keys. */
export class AddonBackend implements Backend {
  readonly #store: LeadStore;
  readonly #prefix: string;
  readonly #planDir: string;

  constructor(store: LeadStore, prefix: string, planDir: string) {
    this.#store = store;
    this.#prefix = prefix;
    this.#planDir = planDir;
  }

  async readEntry(): Promise<LeadEntry | undefined> {
    return this.#entryOf(await this.#get(LEAD));
  }

  swapEntry(seen: LeadEntry | undefined, next: LeadEntry, lock?: LockOptions): Promise<boolean> {
    return swapInFolder(this.#planDir, next, lock, async () => {
      const stored = await this.#get(LEAD);
      return this.#entryOf(stored)?.id === seen?.id && this.#swap(LEAD, stored, canonicalJson(next));
    });
  }

  async grab(key: string, holding: Holding): Promise<Grip | undefined> {
    const name = `${HOLDS}${key}`;
    let held = await this.#get(name);
    if (held !== undefined && !isKnownDead(this.#holdingOf(key, held).owner)) return undefined;
    const write = async (next: string | undefined): Promise<boolean> => {
      const isWritten = await this.#swap(name, held, next, holding.ttl_s);
      if (isWritten) held = next;
      return isWritten;
    };
    if (!(await write(JSON.stringify(holding)))) return undefined;
    return withEcho(this.#planDir, key, holding, {
      renew: () => write(held),
      update: async (next) => void (await write(JSON.stringify(next))),
      release: async () => void (await write(undefined)),
    });
  }

  async holdings(): Promise<Map<string, Holding>> {
    const all = (await this.#list(HOLDS)).map(([key, text]) => [key, this.#holdingOf(key, text)] as const);
    return new Map(all.filter(([, { owner }]) => !isKnownDead(owner)));
  }

  async enqueue(queue: string, id: string, text: string): Promise<void> {
    await this.#swap(`${queueKey(queue)}${id}`, undefined, text);
  }

  async queued(queue: string): Promise<string[]> {
    return (await this.#list(queueKey(queue))).map(([, text]) => text);
  }

  async dequeue(queue: string, id: string): Promise<boolean> {
    const text = await this.#get(`${queueKey(queue)}${id}`);
    return text !== undefined && this.#swap(`${queueKey(queue)}${id}`, text, undefined);
  }

  watch(onChange: () => void, signal: AbortSignal): void {
    void this.#poll(onChange, signal);
  }

  async #poll(onChange: () => void, signal: AbortSignal): Promise<void> {
    for (let last: string | undefined; !signal.aborted; ) {
      // No key changes when a process of this machine dies, but the live holds do.
      const now = await Promise.all([this.#list(""), this.holdings()]).then(
        ([all, live]) => JSON.stringify([all, live.size]),
        () => "unreadable",
      );
      if (now !== last && !signal.aborted) onChange();
      last = now;
      await sleep(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
    }
  }

  #entryOf(text: string | undefined): LeadEntry | undefined {
    return text === undefined
      ? undefined
      : parseStored(leadEntryFormat(), text, `the key ${this.#prefix}${LEAD}`);
  }

  #holdingOf(key: string, text: string): Holding {
    return parseHolding(text, `the key ${this.#prefix}${HOLDS}${key}`);
  }

  #get(name: string): Promise<string | undefined> {
    return this.#store.get(`${this.#prefix}${name}`);
  }

  #swap(
    name: string,
    seen: string | undefined,
    next: string | undefined,
    ttlSeconds?: number,
  ): Promise<boolean> {
    return this.#store.swap(`${this.#prefix}${name}`, seen, next, ttlSeconds);
  }

  /** By the rest of their keys, in order. */
  async #list(folder: string): Promise<[string, string][]> {
    const prefix = `${this.#prefix}${folder}`;
    return [...(await this.#store.list(prefix))]
      .map(([key, text]): [string, string] => [key.slice(prefix.length), text])
      .sort(([one], [other]) => byCodePoint(one, other));
  }
}
