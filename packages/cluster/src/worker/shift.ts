import { randomUUID } from "node:crypto";
import type { Message, Presence, Store } from "@dwp/succession/internal";
import type { Json } from "@dwp/wire";
import { doJob, type JobContext } from "./job.ts";
import { JOB_KIND, jobOf, jobQueue, OFFER_SCHEMA, type Offer, reportQueue } from "./protocol.ts";

export interface WorkerSetup {
  readonly name: string;
  readonly lanes: number;
  readonly store: Store;
  readonly context: Omit<JobContext, "offers" | "store">;
  readonly signal: AbortSignal | undefined;
  /** With `isStale`, it first fetches the pool again. */
  accounts(isStale: boolean): Promise<Offer["accounts"]>;
}

/** How soon an idle worker notices an account's reset, or a change to the pool. */
const REFRESH_MS = 30_000;

/** A worker's time under one heartbeat. */
export class Shift {
  jobsDone = 0;
  readonly #setup: WorkerSetup;
  readonly #instance = randomUUID();
  readonly #jobs = new Map<string, { readonly stop: AbortController; readonly ended: Promise<void> }>();
  readonly #offered = new Set<string>();
  readonly #over = new AbortController();
  #failure: unknown;

  constructor(setup: WorkerSetup) {
    this.#setup = setup;
  }

  /** Serves until the plan is released or the worker is stopped. A lost heartbeat is thrown, as `hold_lost`. */
  async serve(): Promise<"released" | "stopped"> {
    const { store, name, context, signal } = this.#setup;
    const presence = await store.enter(name, "worker", await this.#offer(false));
    context.say("lead", `${name} offers ${[...this.#offered].join(", ")}`);
    const refresh = (): void => void this.#advertise(presence, true).catch(() => {});
    const timer = setInterval(refresh, REFRESH_MS);
    const end = AbortSignal.any([this.#over.signal, presence.signal, ...(signal ? [signal] : [])]);
    try {
      const isReleased = await store.until(() => this.#look(presence), end);
      presence.signal.throwIfAborted();
      if (this.#failure) throw this.#failure;
      return isReleased ? "released" : "stopped";
    } finally {
      clearInterval(timer);
      this.#over.abort();
      for (const { stop } of this.#jobs.values()) stop.abort();
      await Promise.all([...this.#jobs.values()].map(({ ended }) => ended));
      await presence.release();
    }
  }

  async #look(presence: Presence): Promise<true | undefined> {
    const { store } = this.#setup;
    // The queue first: no job in it can then be of a later epoch than the record.
    const queued = (await store.inbox(jobQueue(this.#instance))).filter(({ kind }) => kind === JOB_KIND);
    const record = await store.record();
    const current = queued.filter((message) => jobOf(message).epoch === record?.epoch);
    for (const [id, { stop }] of this.#jobs) if (!current.some((message) => message.id === id)) stop.abort();
    for (const message of queued) {
      if (this.#jobs.has(message.id)) continue;
      const stop = new AbortController();
      // Even the job of a deposed lead is answered, since its successor waits to hear of it.
      if (!current.includes(message)) stop.abort();
      this.#jobs.set(message.id, { stop, ended: this.#do(message, presence, stop.signal) });
    }
    return (record?.lead === null && record.epoch > store.firstEpoch) || undefined;
  }

  async #do(message: Message, presence: Presence, signal: AbortSignal): Promise<void> {
    const { store, name, context } = this.#setup;
    const job = jobOf(message);
    try {
      presence.assertHeld();
      const offers = (account: string): boolean => this.#offered.has(account);
      await doJob({ ...context, store, offers }, job, signal, () => presence.assertHeld());
      this.jobsDone += 1;
      // The lead's next choice must already see what this run has used up.
      await this.#advertise(presence, false).finally(async () => {
        await store.post({ from: name, to: reportQueue(job.run), kind: "report", body: null });
        await store.take(message);
      });
    } catch (error) {
      // Leaving tells the lead, which gives the task to another lane.
      this.#failure ??= error;
      this.#over.abort();
    }
  }

  async #advertise(presence: Presence, isStale: boolean): Promise<void> {
    await presence.update(await this.#offer(isStale));
  }

  async #offer(isStale: boolean): Promise<Json> {
    const { lanes, signal } = this.#setup;
    const isLeaving = this.#over.signal.aborted || signal?.aborted;
    const accounts = isLeaving ? {} : await this.#setup.accounts(isStale);
    for (const name of Object.keys(accounts)) this.#offered.add(name);
    return {
      schema: OFFER_SCHEMA,
      instance: this.#instance,
      lanes,
      accounts,
    } satisfies Offer as unknown as Json;
  }
}
