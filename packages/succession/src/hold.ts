import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json, Refusal } from "@dwp/wire";
import { denied } from "./rules/refusals.ts";
import { type Backend, type Grip, MEMBER } from "./stores/backend.ts";
import type { Holding } from "./stores/holding.ts";
import { thisProcess } from "./stores/owner.ts";

const RENEWALS_PER_TTL = 7;
/** The holder gives up at this share of the time after which the store lets others in. */
const TRUSTED_SHARE = 6 / 7;

/** A presence or a lease. It renews itself until it is released or lost, and a lost hold never comes back. */
export class Hold {
  readonly #key: string;
  readonly #grip: Grip;
  readonly #holding: Holding;
  readonly #end = new AbortController();
  #renewedAt: Clocks;
  #writes: Promise<unknown> = Promise.resolve();
  #released: Promise<void> | undefined;

  /** Nothing if a live process has the key. */
  static async take(
    backend: Backend,
    key: string,
    value: Json,
    ttlSeconds: number,
  ): Promise<Hold | undefined> {
    const holding: Holding = {
      schema: "dwp/hold/v1",
      id: randomUUID(),
      owner: thisProcess(),
      ttl_s: ttlSeconds,
      value,
    };
    const askedAt = clocks();
    const grip = await backend.grab(key, holding);
    return grip && new Hold(key, grip, holding, askedAt);
  }

  private constructor(key: string, grip: Grip, holding: Holding, askedAt: Clocks) {
    this.#key = key;
    this.#grip = grip;
    this.#holding = holding;
    this.#renewedAt = askedAt;
    void this.#keepRenewing();
    this.#keepWatch();
  }

  /** Aborts, with a `Refusal` as its reason, before the store can let another process in. */
  get signal(): AbortSignal {
    return this.#end.signal;
  }

  /** Call it just before an effect. After a suspension, other code can run ahead of the timer behind `signal`. */
  assertHeld(): void {
    if (this.#timeLeft() <= 0) this.#lose();
    this.signal.throwIfAborted();
  }

  /** Replaces the value that others see. */
  async update(value: Json): Promise<void> {
    this.assertHeld();
    await this.#inTurn(() => this.#grip.update({ ...this.#holding, value }));
  }

  /** Never fails: a hold that the store cannot be told of expires by itself. */
  release(): Promise<void> {
    this.#end.abort(denied("hold_released", `The hold on ${this.#key} was released.`));
    this.#released ??= this.#inTurn(() => this.#grip.release()).catch(() => {});
    return this.#released;
  }

  async #keepRenewing(): Promise<void> {
    for (;;) {
      await sleep((this.#holding.ttl_s * 1000) / RENEWALS_PER_TTL, undefined, { ref: false });
      if (this.signal.aborted) return;
      // The store starts counting later than this, so its deadline is never the earlier one.
      const askedAt = clocks();
      const isRenewed =
        this.#timeLeft() > 0 && (await this.#inTurn(() => this.#grip.renew()).catch(() => undefined));
      if (isRenewed === false || this.#timeLeft() <= 0) return this.#lose();
      if (isRenewed) this.#renewedAt = askedAt;
    }
  }

  #keepWatch(): void {
    if (this.signal.aborted) return;
    const left = this.#timeLeft();
    if (left <= 0) this.#lose();
    else setTimeout(() => this.#keepWatch(), left).unref();
  }

  #lose(): void {
    this.#end.abort(lost(this.#key));
  }

  #timeLeft(): number {
    const { wall, steady } = clocks();
    const elapsed = Math.max(wall - this.#renewedAt.wall, steady - this.#renewedAt.steady);
    return this.#holding.ttl_s * 1000 * TRUSTED_SHARE - elapsed;
  }

  /** One write at a time, so that a late renewal cannot undo a release. */
  #inTurn<T>(write: () => Promise<T>): Promise<T> {
    const done = this.#writes.then(write);
    this.#writes = done.catch(() => {});
    return done;
  }
}

/** Both clocks are needed: the monotonic one stops while a laptop sleeps, and the wall clock can be set back. */
interface Clocks {
  readonly wall: number;
  readonly steady: number;
}

function clocks(): Clocks {
  return { wall: Date.now(), steady: performance.now() };
}

function lost(key: string): Refusal {
  const what = key.startsWith(MEMBER) ? `heartbeat of ${key.slice(MEMBER.length)}` : `hold on ${key}`;
  return denied(
    "hold_lost",
    `The ${what} could not be renewed in time: this process was suspended, or cut off from the store.`,
    "Another process may have taken its place. To see who leads: dwp lead show",
  );
}
