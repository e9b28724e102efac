/* An agent may know nothing of packets, so the lead does for it whatever it leaves undone. */
import { join } from "node:path";
import { intentOf, missingIntentOf } from "@dwp/cluster/internal";
import type { Run } from "@dwp/delegation/internal";
import {
  acceptPacket,
  findPacket,
  type Packet,
  type StoredPacket,
  waitingPackets,
  writePacket,
} from "@dwp/handoff";
import { recordTrail } from "@dwp/handoff/internal";
import { isRefusal, Refusal } from "@dwp/wire";
import { type Lead, readPlan } from "../context.ts";

export interface TakenPacket extends StoredPacket {
  readonly file: string;
}

/** The packet with which a run hands its task on: its own, or if it must hand on and left none, the lead's. */
export async function packetOfRun(
  lead: Lead,
  run: Run,
  cwd: string | undefined,
  reason: Packet["reason"] | undefined,
): Promise<StoredPacket | undefined> {
  const own = findPacket(lead.ref, { task: run.task, pending: true });
  if (own || !reason || cwd === undefined) return own;
  return writePacket(lead.ref, { cwd, intent: missingIntentOf(run, reason) });
}

/** Accepts the task's pending packet for the agent that is about to start, so that its gates must run again. */
export async function takeUpPacket(
  lead: Lead,
  task: string,
  cwd: string,
  successor: string,
): Promise<TakenPacket | undefined> {
  const pending = findPacket(lead.ref, { task, pending: true });
  if (!pending) return undefined;
  const accept = (): Promise<StoredPacket> => acceptPacket(lead.ref, { cwd, task, successor, by: successor });
  const accepted = await accept().catch(async (error) => {
    if (!isRefusal(error, "packet_mismatch")) throw error;
    // Since it was written, the work has been saved or the lead has changed. What its author meant still holds.
    await writePacket(lead.ref, { cwd, intent: intentOf(pending.packet) });
    return accept();
  });
  return { ...accepted, file: join(lead.ref.dir, accepted.path) };
}

/** A lead that is a program needs no packet to go on, so one that no longer fits is left as it is. */
export async function acceptLeadPacket({ ref, say }: Lead): Promise<void> {
  await recordTrail(ref);
  const pending = waitingPackets(ref).findLast(({ reason }) => reason === "lead_handover");
  if (!pending) return;
  try {
    await acceptPacket(ref, { cwd: readPlan(ref).root, packet: pending.path, by: ref.caller?.name });
    say("handoff", `accepted the packet of ${pending.author}`);
  } catch (error) {
    if (!(error instanceof Refusal && error.kind === "denied")) throw error;
  }
}
