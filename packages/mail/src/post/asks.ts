/* An ask stays in its recipient's queue until it is answered. A stub in a queue of the sender's counts it as open. */
import { type Message, type Store, stubQueueOf } from "@dwp/succession/internal";
import { isJsonObject, Refusal, stringOf } from "@dwp/wire";
import type { Letter } from "./letter.ts";
import { postLetter } from "./post.ts";

const MAX_OPEN_ASKS = 4;

export async function postAsk(store: Store, from: string, to: string, text: string): Promise<Letter> {
  // The stub comes before the count, so that racing asks cannot all find room.
  const stub = await store.post({ from, to: stubQueueOf(from), kind: "open", body: to });
  try {
    if ((await store.inbox(stubQueueOf(from))).length > MAX_OPEN_ASKS) throw tooMany();
    return await postLetter(store, { from, to, kind: "ask", body: { text, stub: stub.id } });
  } catch (error) {
    await store.take(stub);
    throw error;
  }
}

/** Sends the reply and closes the ask. */
export async function postReply(store: Store, asked: Message, from: string, text: string): Promise<Letter> {
  const letter = await postLetter(store, {
    from,
    to: asked.from,
    kind: "reply",
    body: { text, ask: asked.id },
  });
  const stub = isJsonObject(asked.body) ? stringOf(asked.body.stub) : undefined;
  if (stub !== undefined) await store.take({ to: stubQueueOf(asked.from), id: stub });
  await store.take(asked);
  return letter;
}

/** Whom `name` has asked and not heard from. */
export async function awaitedBy(store: Store, name: string): Promise<string[]> {
  return (await store.inbox(stubQueueOf(name))).map(({ body }) => String(body));
}

function tooMany(): Refusal {
  return new Refusal({
    kind: "denied",
    code: "too_many_asks",
    message: `You have ${MAX_OPEN_ASKS} asks open, which is the most allowed.`,
    next: "Look for replies with dwp message inbox, or record an assumption with dwp decide and go on.",
  });
}
