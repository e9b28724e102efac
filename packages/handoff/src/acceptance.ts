/* Whether a successor may take up a packet. */
import { addressOf, type LeadStatus } from "@dwp/succession";
import { isSamePane } from "@dwp/succession/internal";
import { denied, type Refusal, someOf } from "@dwp/wire";
import type { CheckoutFacts, Contents } from "./checkout.ts";
import type { StoredPacket } from "./folder.ts";
import { PACKET_SCHEMA, type Packet } from "./packet.ts";
import type { PacketState } from "./save.ts";

/** What the successor finds. */
export interface Present extends CheckoutFacts, Pick<Packet, "plan" | "contract_id"> {
  readonly caller: string;
  readonly contents: Contents;
  readonly lead: LeadStatus | undefined;
}

export function statusRefusal({ path, status }: Pick<StoredPacket, "path" | "status">): Refusal | undefined {
  if (status === "pending") return undefined;
  const what = status === "accepted" ? "already accepted" : "superseded by a later packet";
  return denied(`packet_${status}`, `${path} is ${what}.`, "dwp handoff show --pending");
}

/** The caller, if it can be told apart from the packet's author. */
export function successorOf({ path, packet }: StoredPacket, caller: string | undefined): string | Refusal {
  const author = packet.from?.pane?.trim();
  if (!author)
    return denied(
      "author_unknown",
      `${path} has no from.pane, so its author cannot be told from a successor.`,
      REWRITE,
    );
  if (!caller)
    return denied(
      "caller_unknown",
      "The caller is unknown, so it cannot be told from the packet's author.",
      "Pass --pane NAME, or set DWP_PANE.",
    );
  if (!isSamePane(caller, author)) return caller;
  return denied(
    "own_packet",
    `${caller} wrote this packet, and the author of a packet never resumes.`,
    "Stop here, and let another agent accept it.",
  );
}

export function mismatchRefusal(
  { path, packet }: StoredPacket,
  state: PacketState,
  now: Present,
): Refusal | undefined {
  const { schema, plan, contract_id, branch, head } = packet;
  const mismatches = [
    schema !== PACKET_SCHEMA && `schema '${schema}' is not ${PACKET_SCHEMA}`,
    plan !== now.plan && `plan '${plan}' is not this plan (${now.plan})`,
    contract_id !== now.contract_id && `contract ${contract_id} is not the live contract ${now.contract_id}`,
    branch !== now.branch && `branch '${branch}' is not the checkout's '${now.branch}'`,
    head !== now.head && `head '${head}' is not the checkout's '${now.head}'`,
    dirtyMismatch(packet.dirty, now.dirty),
    contentMismatch(state.contents ?? {}, now.contents),
    epochMismatch(packet, state, now),
  ].filter(Boolean);
  if (mismatches.length === 0) return undefined;
  return denied(
    "packet_mismatch",
    `${path} no longer matches, and nothing was recorded:${mismatches.map((line) => `\n  - ${line}`).join("")}`,
    REWRITE,
  );
}

export function taskDoneRefusal({ path, packet }: StoredPacket): Refusal {
  return denied("task_done", `${path} is out of date: ${packet.task} is done.`, "dwp next");
}

const REWRITE =
  "Tell the lead, who can write a new packet with dwp handoff write; or go on from the plan alone with dwp next.";

function dirtyMismatch(then: readonly string[], now: readonly string[]): string | undefined {
  const without = (paths: readonly string[], others: ReadonlySet<string>): string =>
    someOf(paths.filter((path) => !others.has(path)));
  const [gone, added] = [without(then, new Set(now)), without(now, new Set(then))];
  return gone || added
    ? `dirty set differs: only in the packet: ${gone || "none"}; only in the checkout: ${added || "none"}`
    : undefined;
}

function contentMismatch(then: Contents, now: Contents): string | undefined {
  const changed = Object.keys(then).filter((path) => Object.hasOwn(now, path) && now[path] !== then[path]);
  return changed.length > 0 ? `uncommitted content differs: ${someOf(changed)}` : undefined;
}

/**
 * A packet can be accepted only in the epoch in which it was written. The exception is a lead's own packet, which
 * the next lead may accept.
 */
function epochMismatch(packet: Packet, state: PacketState, { lead, caller }: Present): string | undefined {
  const epoch = packet.epoch ?? state.epoch;
  if (!lead || epoch === undefined || epoch === lead.record.epoch) return undefined;
  const isFromLead =
    packet.reason === "lead_handover" ||
    (state.lead !== undefined && isSamePane(state.lead, packet.from.pane));
  const since = [...lead.changes.filter((change) => change.epoch > epoch), lead.record];
  const isDirect =
    epoch < lead.record.epoch && since.every((step) => step.lead === null || step.lead === addressOf(caller));
  return isFromLead && isDirect
    ? undefined
    : `epoch ${epoch} is not the plan's epoch ${lead.record.epoch}, led by ${lead.record.lead ?? "nobody"}`;
}
