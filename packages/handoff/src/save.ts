/* Writing in the plan's handoff folder, which only its owner may read. */

import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createExclusive, explained, withLock, writeAtomic } from "@dwp/io";
import { HANDOFF_DIR } from "@dwp/ledger/folder";
import { fieldsOf, sidecarOf } from "@dwp/ledger/internal";
import { prettyJson } from "@dwp/wire";
import { lazyGuard } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Contents } from "./checkout.ts";
import type { StoredPacket } from "./folder.ts";
import { packetView } from "./view.ts";

/** What acceptance compares, beyond the standard's closed packet. A packet of the reference has none of it. */
export interface PacketState {
  readonly contents?: Contents;
  /** The lead record as the packet was written. */
  readonly lead?: string;
  readonly epoch?: number;
  readonly accepted_by?: string;
}

const isPacketState = lazyGuard<PacketState>(() =>
  z.object({
    contents: z.optional(z.record(z.string(), z.string())),
    lead: z.optional(z.string()),
    epoch: z.optional(z.number()),
    accepted_by: z.optional(z.string()),
  }),
);

const OWNER_ONLY = { mode: 0o600 };

/** Takes turns with other writers, so that no packet is both accepted and superseded. */
export function inHandoffFolder<T>(planDir: string, body: () => T): Promise<T> {
  const folder = join(planDir, HANDOFF_DIR);
  explained("write", folder, () => {
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, 0o700);
  });
  return withLock(join(folder, ".lock"), {}, body);
}

/** False if the name is taken. */
export function createFile(planDir: string, path: string, text: string): boolean {
  return createExclusive(join(planDir, path), text, OWNER_ONLY);
}

/** A damaged file counts as a missing one, so the packet is then judged as one of the reference's. */
export function readState(planDir: string, packetPath: string): PacketState {
  const fields = fieldsOf(planDir, sidecarOf(packetPath, "state"));
  return isPacketState(fields) ? fields : {};
}

export function saveState(planDir: string, packetPath: string, state: PacketState): void {
  const text = prettyJson({ ...state, schema: "dwp/handoff-state/v1" });
  writeAtomic(join(planDir, sidecarOf(packetPath, "state")), text, OWNER_ONLY);
}

export function saveView(planDir: string, stored: StoredPacket): void {
  writeAtomic(join(planDir, HANDOFF_DIR, "HANDOFF.md"), packetView(stored), OWNER_ONLY);
}
