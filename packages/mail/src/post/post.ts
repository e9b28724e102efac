import { findSecret } from "@dwp/io";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { type Message, openStore, type Store } from "@dwp/succession/internal";
import { isBlank, Refusal } from "@dwp/wire";
import { type Letter, letterOf } from "./letter.ts";
import { LEAD } from "./participant.ts";

export function storeOf(ref: PlanRef): Promise<Store> {
  return openStore(ref.dir, { env: envOf(ref) });
}

/** Refuses now what the journal would refuse later, when the sender is no longer there to hear it. */
export function assertSendable(fields: Readonly<Record<string, string>>): void {
  for (const [name, text] of Object.entries(fields)) {
    if (isBlank(text))
      throw new Refusal({
        kind: "usage",
        code: "empty_text",
        message: `The ${name} is empty.`,
        next: "Say it in a sentence or two.",
      });
    const secret = findSecret(text);
    if (secret)
      throw new Refusal({
        code: "secret_found",
        message: `The ${name} carries ${secret.label}, so it was not kept.`,
        next: "Name the variable that holds the secret, not its value.",
      });
  }
}

/** Posts a letter. The lead, who keeps the trail, gets a copy of one that is addressed to another. */
export async function postLetter(store: Store, draft: Omit<Message, "id" | "sent_at">): Promise<Letter> {
  const message = await store.post(draft);
  if (message.to !== LEAD)
    await store.post({ from: message.from, to: LEAD, kind: "copy", body: { ...message } });
  return letterOf(message);
}
