import { setTimeout as sleep } from "node:timers/promises";
import type { LockOptions } from "@dwp/io";
import { canonicalJson } from "@dwp/wire";
import { type LeadEntry, leadEntryFormat } from "../rules/record.ts";
import { type Backend, type Grip, LOOK_EVERY_MS } from "./backend.ts";
import { type Gateway, NOT_FOUND } from "./etcd-gateway.ts";
import { EtcdError, type KeyValue } from "./etcd-reply.ts";
import { type Holding, parseHolding } from "./holding.ts";
import { isKnownDead, type Owner } from "./owner.ts";
import { swapInFolder, withEcho } from "./shared-folder.ts";
import { parseStored } from "./stored.ts";

// etcd promises no delivery on a watch, so a stream is not trusted for long.
const WATCH_LIFE_MS = 10_000;

const encode = (text: string): string => Buffer.from(text).toString("base64");
const decode = (base64 = ""): string => Buffer.from(base64, "base64").toString();

/** The store of several machines. Reads are linearizable, etcd's default: a member without a quorum gives none. */
export class EtcdBackend implements Backend {
  readonly #gateway: Gateway;
  readonly #prefix: string;
  readonly #planDir: string;
  #owners: Owner[] = [];

  constructor(gateway: Gateway, prefix: string, planDir: string) {
    this.#gateway = gateway;
    this.#prefix = prefix;
    this.#planDir = planDir;
  }

  async readEntry(): Promise<LeadEntry | undefined> {
    return this.#entryOf(await this.#get("lead"));
  }

  swapEntry(seen: LeadEntry | undefined, next: LeadEntry, lock?: LockOptions): Promise<boolean> {
    const swap = async (): Promise<boolean> => {
      const stored = await this.#get("lead");
      if (this.#entryOf(stored)?.id !== seen?.id) return false;
      return this.#putIf("lead", unchangedSince(stored), canonicalJson(next));
    };
    return swapInFolder(this.#planDir, next, lock, swap);
  }

  async grab(key: string, holding: Holding): Promise<Grip | undefined> {
    const name = `holds/${key}`;
    const held = await this.#get(name);
    if (held && !isKnownDead(holdingOf(held).owner)) return undefined;

    const { ID } = await this.#gateway.call("lease/grant", { TTL: Math.ceil(holding.ttl_s) });
    const put = (compare: object, value: Holding): Promise<boolean | undefined> =>
      this.#putIf(name, compare, JSON.stringify(value), ID).catch(unlessLeaseExpired);
    const grip: Grip = {
      renew: async () => (await this.#gateway.call("lease/keepalive", { ID })).TTL !== undefined,
      update: async (next) => void (await put({ target: "LEASE", lease: ID }, next)),
      release: async () => void (await this.#gateway.call("lease/revoke", { ID }).catch(unlessLeaseExpired)),
    };
    if (!(await put(unchangedSince(held), holding))) {
      await grip.release();
      return undefined;
    }
    return withEcho(this.#planDir, key, holding, grip);
  }

  async holdings(): Promise<Map<string, Holding>> {
    const start = `${this.#prefix}holds/`.length;
    const all = (await this.#list("holds/")).map(
      (kv) => [decode(kv.key).slice(start), holdingOf(kv)] as const,
    );
    const live = all.filter(([, { owner }]) => !isKnownDead(owner));
    this.#owners = live.map(([, { owner }]) => owner);
    return new Map(live);
  }

  async enqueue(queue: string, id: string, text: string): Promise<void> {
    await this.#putIf(`${queueKey(queue)}${id}`, unchangedSince(undefined), text);
  }

  async queued(queue: string): Promise<string[]> {
    return (await this.#list(queueKey(queue))).map(({ value }) => decode(value));
  }

  async dequeue(queue: string, id: string): Promise<boolean> {
    const { deleted } = await this.#gateway.call("kv/deleterange", {
      key: this.#key(`${queueKey(queue)}${id}`),
    });
    return deleted !== undefined;
  }

  watch(onChange: () => void, signal: AbortSignal): void {
    // A process of this machine is seen to be dead long before etcd lets its lease go.
    let owners = this.#owners;
    const timer = setInterval(() => {
      if (owners.some(isKnownDead)) onChange();
      owners = this.#owners;
    }, LOOK_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    void this.#follow(onChange, signal);
  }

  /** A new stream's first reply says that it was created, which covers whatever happened while there was none. */
  async #follow(onChange: () => void, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const life = new AbortController();
      const timer = setTimeout(() => life.abort(), WATCH_LIFE_MS);
      signal.addEventListener("abort", () => life.abort(), { signal: life.signal });
      try {
        for await (const reply of this.#gateway.stream(
          "watch",
          { create_request: this.#range("") },
          life.signal,
        )) {
          if (reply.canceled) break;
          onChange();
        }
      } catch {
        // The read that follows finds the same fault, and moves to another member.
      }
      clearTimeout(timer);
      life.abort();
      if (!signal.aborted) onChange();
      await sleep(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
    }
  }

  #entryOf(stored: KeyValue | undefined): LeadEntry | undefined {
    return stored && parseStored(leadEntryFormat(), decode(stored.value), `the etcd key ${this.#prefix}lead`);
  }

  async #get(name: string): Promise<KeyValue | undefined> {
    return (await this.#gateway.call("kv/range", { key: this.#key(name) })).kvs?.[0];
  }

  async #list(folder: string): Promise<readonly KeyValue[]> {
    const order = { sort_target: "CREATE", sort_order: "ASCEND" };
    return (await this.#gateway.call("kv/range", { ...this.#range(folder), ...order })).kvs ?? [];
  }

  /** Every value holds a unique id, so finding it there means that an earlier attempt went through. */
  async #putIf(name: string, compare: object, text: string, lease?: string): Promise<boolean> {
    const key = this.#key(name);
    const value = encode(text);
    const { succeeded, responses } = await this.#gateway.call("kv/txn", {
      compare: [{ key, result: "EQUAL", ...compare }],
      success: [{ request_put: { key, value, lease } }],
      failure: [{ request_range: { key } }],
    });
    return succeeded ?? responses?.[0]?.response_range?.kvs?.[0]?.value === value;
  }

  #key(name: string): string {
    return encode(`${this.#prefix}${name}`);
  }

  /** Every key below a folder: `0` is the character after `/`. */
  #range(folder: string): { key: string; range_end: string } {
    return { key: this.#key(folder), range_end: encode(`${this.#prefix}${folder}`.replace(/\/$/, "0")) };
  }
}

/** A key that does not exist has revision 0. */
function unchangedSince(seen: KeyValue | undefined): object {
  return { target: "MOD", mod_revision: seen?.mod_revision ?? "0" };
}

function holdingOf({ key, value }: KeyValue): Holding {
  return parseHolding(decode(value), `the etcd key ${decode(key)}`);
}

function queueKey(queue: string): string {
  return `messages/${encodeURIComponent(queue)}/`;
}

function unlessLeaseExpired(error: unknown): undefined {
  if (!(error instanceof EtcdError && error.status === NOT_FOUND)) throw error;
}
