import type { LockOptions } from "@dwp/io";
import type { LeadEntry } from "../rules/record.ts";
import type { Liveness } from "../rules/takeover.ts";
import type { Holding } from "./holding.ts";

/** How often a watcher looks, on its own machine, for holders that have died. */
export const LOOK_EVERY_MS = 250;

/** What the key of a process's own heartbeat begins with. */
export const MEMBER = "member/";

export interface Grip {
  /** False if the store has let the hold expire. */
  renew(): Promise<boolean>;
  update(holding: Holding): Promise<void>;
  release(): Promise<void>;
}

/** The few primitives that differ between stores. Every rule is written once, on top of them. */
export interface Backend {
  readEntry(): Promise<LeadEntry | undefined>;
  /** Compare-and-swap. False, with nothing changed, if the store no longer holds `seen`. */
  swapEntry(seen: LeadEntry | undefined, next: LeadEntry, lock?: LockOptions): Promise<boolean>;

  /** Nothing if a live process has the key. */
  grab(key: string, holding: Holding): Promise<Grip | undefined>;
  /** The live holds, by key. */
  holdings(): Promise<Map<string, Holding>>;

  enqueue(queue: string, id: string, text: string): Promise<void>;
  /** Oldest first. */
  queued(queue: string): Promise<string[]>;
  dequeue(queue: string, id: string): Promise<boolean>;

  /** Calls `onChange` after any change, a hold's end included, until `signal` aborts. It may call too often. */
  watch(onChange: () => void, signal: AbortSignal): void;

  readonly peers?: Peers;
}

/** Another program that knows the members, and tells them of changes. */
export interface Peers {
  probe(name: string): Promise<Liveness>;
  /** When each open ask was sent. */
  openAsks(from: string, to: string): Promise<string[]>;
  /** How the notices of the last swap fared. */
  lastNotices(): Notices;
}

export interface Notices {
  readonly sent: number;
  readonly failed: number;
  /** A handover was written, but its target has not been told. */
  readonly missedNewLead?: boolean;
}
