import { fileLeadMail, LEAD, postReply } from "@dwp/mail/internal";
import type { Lead } from "../context.ts";
import type { EffectOf } from "../rules/effects.ts";

const NO_ORACLE =
  "The lead is a program, and knows only the plan. Choose, and record it with dwp decide; or if a class fits, dwp escalate.";

const rounds = new WeakMap<Lead, Promise<void>>();

/** Empties the lead's queue. Calls take turns, so that once one returns, all that was sent before it is on record. */
export function readMail(lead: Lead): Promise<void> {
  const read = (): Promise<void> => emptyQueue(lead);
  const round = (rounds.get(lead) ?? Promise.resolve()).then(read, read);
  rounds.set(lead, round);
  return round;
}

/** Nobody will read a done task's mail, so whoever waits for an answer gets the lead's. */
export async function closeMailbox({ store }: Lead, { task }: EffectOf<"close_mailbox">): Promise<void> {
  const text = `${task} was completed without answering. Its work is on the plan's branch.`;
  for (const message of await store.inbox(task))
    await (message.kind === "ask" ? postReply(store, message, LEAD, text) : store.take(message));
}

async function emptyQueue({ ref, store, say, publish }: Lead): Promise<void> {
  for (const { id, kind, from, to, text } of await fileLeadMail(ref, store, { publish })) {
    const verb = { notice: "tells", ask: "asks", reply: "replies to" }[kind];
    say("message", `${from} ${verb} ${to}: ${text.replace(/\ncapacity=.*$/, "")}`);
    const asked =
      kind === "ask" && to === LEAD && (await store.inbox(LEAD)).find((message) => message.id === id);
    if (asked) await postReply(store, asked, LEAD, NO_ORACLE);
  }
}
