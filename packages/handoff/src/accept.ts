import { basename, join } from "node:path";
import { hashFile, redactSecrets } from "@dwp/io";
import type { PlanRef } from "@dwp/ledger";
import { type PacketFile, packetFiles, sidecarOf } from "@dwp/ledger/internal";
import { envOf } from "@dwp/ledger/rules";
import { callerName, readLead } from "@dwp/succession";
import { instantOf, orThrow, prettyJson, Refusal } from "@dwp/wire";
import { mismatchRefusal, statusRefusal, successorOf, taskDoneRefusal } from "./acceptance.ts";
import { checkoutFacts, contentsOf } from "./checkout.ts";
import { findPacket, outdatedTest, planFacts, type StoredPacket } from "./folder.ts";
import { createFile, inHandoffFolder, readState, saveState, saveView } from "./save.ts";
import { tryRecordTrail } from "./trail.ts";

export interface AcceptRequest {
  /** In the checkout that the successor will work in. */
  readonly cwd: string;
  /** The packet's file. Default: the newest pending one, of `task` if that is given. */
  readonly packet?: string;
  readonly task?: string;
  /** Who takes the work up. Default: the caller. A lead names the agent that it is about to start. */
  readonly successor?: string;
  /** An address to record. It proves nothing. */
  readonly by?: string;
}

/** Takes up a packet, after which its task's gates must run again. Of racing successors, one succeeds. */
export async function acceptPacket(ref: PlanRef, request: AcceptRequest): Promise<StoredPacket> {
  const { cwd, packet, task } = request;
  const inherited = acceptedForCaller(ref, request);
  if (inherited) return inherited;
  const found = findPacket(ref, { cwd, packet, task, pending: packet === undefined });
  if (!found) throw nothingPending(task);
  orThrow(statusRefusal(found));
  const caller = orThrow(
    successorOf(found, request.successor ?? ref.caller?.name ?? callerName(undefined, envOf(ref))),
  );

  const checkout = await checkoutFacts(cwd);
  const state = readState(ref.dir, found.path);
  const present = {
    ...checkout,
    ...planFacts(ref.dir),
    caller,
    contents: await contentsOf(checkout),
    lead: await readLead(ref.dir, envOf(ref)),
  };
  orThrow(mismatchRefusal(found, state, present));
  if (outdatedTest(ref)(found.packet)) throw taskDoneRefusal(found);

  const accepted = { ...found, status: "accepted" } as const;
  await inHandoffFolder(ref.dir, () => {
    orThrow(statusRefusal(packetFiles(ref.dir).find(({ path }) => path === found.path) as PacketFile));
    saveState(ref.dir, found.path, { ...state, accepted_by: redactSecrets(caller) });
    // The reference takes no lock, so it can still get there first.
    if (
      !createFile(ref.dir, sidecarOf(found.path, "accepted"), acceptanceText(ref.dir, found.path, request.by))
    )
      throw statusRefusal(accepted);
    saveView(ref.dir, accepted);
  });
  await tryRecordTrail(ref);
  return accepted;
}

/** A lead accepts in the name of the agent that it starts. That agent's own acceptance then changes nothing. */
function acceptedForCaller(
  ref: PlanRef,
  { cwd, packet, successor }: AcceptRequest,
): StoredPacket | undefined {
  const { DWP_PACKET: given, DWP_PANE: pane } = envOf(ref);
  if (!given || !pane || successor !== undefined) return undefined;
  const found = findPacket(ref, { cwd, packet: packet ?? given });
  return found?.status === "accepted" && readState(ref.dir, found.path).accepted_by === pane
    ? found
    : undefined;
}

function acceptanceText(planDir: string, path: string, by: string | undefined): string {
  return prettyJson({
    accepted_at: instantOf(Date.now()),
    by: by === undefined ? null : redactSecrets(by),
    packet: basename(path),
    packet_sha256: hashFile(join(planDir, path)),
  });
}

function nothingPending(task: string | undefined): Refusal {
  return new Refusal({
    code: "nothing_pending",
    message: `There is no pending handoff packet${task === undefined ? "" : ` for ${task}`}.`,
    next: "dwp next",
  });
}
