import type { PlanRef } from "@dwp/ledger";
import type { Store } from "@dwp/succession/internal";
import { type Letter, letterOf } from "../post/letter.ts";
import { LEAD, type Participant, participantOf } from "../post/participant.ts";
import { storeOf } from "../post/post.ts";
import { fileLeadMail } from "./lead-mail.ts";

/**
 * The caller's mail, oldest first. Notices and replies are given once; an ask until it is answered.
 * A lead that reads its mail also journals the escalations and decisions of its lanes.
 */
export async function readInbox(ref: PlanRef): Promise<Letter[]> {
  const reader = await participantOf(ref);
  const store = await storeOf(ref);
  const letters: Letter[] = [];
  for (const queue of queuesOf(reader)) {
    if (queue !== LEAD) letters.push(...(await collect(store, queue)));
    else letters.push(...(await fileLeadMail(ref, store)).filter(({ to }) => to === LEAD));
  }
  return letters;
}

/** Journals what lanes have escalated, if the caller may, so that a person need not wait for a lead to answer it. */
export async function admitEscalations(ref: PlanRef): Promise<void> {
  if ((await participantOf(ref)).leads) await fileLeadMail(ref, await storeOf(ref), { only: "escalation" });
}

export function queuesOf({ name, leads }: Participant): string[] {
  return [...(leads ? [LEAD] : []), ...(name === LEAD ? [] : [name])];
}

async function collect(store: Store, queue: string): Promise<Letter[]> {
  const messages = await store.inbox(queue);
  for (const message of messages) if (message.kind !== "ask") await store.take(message);
  return messages.map(letterOf);
}
