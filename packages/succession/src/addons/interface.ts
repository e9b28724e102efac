/* What a third party's `store.js` must provide. The lead record, heartbeats, leases and queues are all built on it. */

/** Text by key. Every call is linearizable: one that cannot be must reject, never answer from a stale copy. */
export interface LeadStore {
  get(key: string): Promise<string | undefined>;
  /** Every key that begins with `prefix`, with its value, in any order. */
  list(prefix: string): Promise<Iterable<readonly [key: string, value: string]>>;
  /**
   * Compare-and-swap: false, with nothing changed, unless the key holds `seen`. `undefined` stands for no value.
   * With `ttlSeconds` the key ends that long after this write, by the store's own clock; never sooner.
   */
  swap(
    key: string,
    seen: string | undefined,
    next: string | undefined,
    ttlSeconds?: number,
  ): Promise<boolean>;
}

/** The default export of `store.js`. */
export interface AddonStore {
  readonly interface: 1;
  /** `url` begins with the addon's key and `://`. The store is never closed, so it must not keep a process alive. */
  open(url: string, env: NodeJS.ProcessEnv): LeadStore | Promise<LeadStore>;
}
