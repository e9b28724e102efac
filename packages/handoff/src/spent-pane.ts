import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { addressOf, callerName, readLead } from "@dwp/succession";
import { closePane, hasStopped, isPane, isSamePane, usesHerdr } from "@dwp/succession/internal";
import type { Packet } from "./packet.ts";

/**
 * Closes the Herdr pane of an accepted packet's author, and gives its address. A packet can name any pane, so only
 * one that the lead has listed as a lane of this plan is closed, and never one whose agent is at work.
 */
export async function closeSpentPane(ref: PlanRef, { from, reason }: Packet): Promise<string | undefined> {
  const env = envOf(ref);
  const author = addressOf(from.pane);
  if (reason === "lead_handover" || !isPane(author) || !usesHerdr(ref.dir, env)) return undefined;
  const record = (await readLead(ref.dir, env))?.record;
  const isOurOwn = isSamePane(author, callerName(env.HERDR_PANE_ID, env) ?? "");
  if (isOurOwn || !record?.lead || !record.lanes.includes(author)) return undefined;

  const obstacle = (await hasStopped(author, env))
    ? await closePane(author, env)
    : "its agent has not stopped";
  if (obstacle === undefined) return author;
  ref.warn?.(`The pane of ${author} stays open: ${obstacle}.`);
  return undefined;
}
