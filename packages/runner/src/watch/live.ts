/* What a lead is doing right now. It is in the lead's memory; this copy is for other processes, and decides nothing. */
import { readCached, writeCached } from "@dwp/journal/internal";
import type { Instant } from "@dwp/wire";

/** The name holds the format's version, so a reader never meets a shape that it does not know. */
const NAME = "live-v1";

export interface Live {
  /** A copy from another epoch is left over from an earlier lead. */
  readonly epoch: number;
  readonly since: Instant;
  /** How many agents may work at once. */
  readonly lanes: number;
  readonly steps: readonly LiveStep[];
  /** Its head comes first. */
  readonly queue: readonly { readonly task: string; readonly state: "gating" | "gated" | "failed" }[];
  /** Why no agent can be started. */
  readonly waiting?: string | undefined;
}

export interface LiveStep {
  readonly kind: string;
  /** For people, such as `merge and gates`. */
  readonly doing: string;
  readonly task?: string | undefined;
  readonly since: Instant;
  readonly account?: string | undefined;
  /** The id of its agent's run, once that has been launched. */
  readonly run?: string | undefined;
}

export function writeLive(planDir: string, live: Live): void {
  writeCached(planDir, NAME, live);
}

export function readLive(planDir: string, epoch: number): Live | undefined {
  const live = readCached<Live>(planDir, NAME);
  return live?.epoch === epoch ? live : undefined;
}
