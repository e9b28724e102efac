import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { findTask, isTaskDone } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { readCapacity } from "@dwp/pool";
import { capacityLine, parseCapacityLine } from "@dwp/pool/internal";
import { declaredPool } from "@dwp/runner";
import { addressOf } from "@dwp/succession";
import type { Store } from "@dwp/succession/internal";
import { Refusal, someOf } from "@dwp/wire";
import { postAsk, postReply } from "../post/asks.ts";
import { isLaneNotice, LANE_VOCABULARY, type Letter } from "../post/letter.ts";
import { LEAD, type Participant, participantOf } from "../post/participant.ts";
import { assertSendable, postLetter, storeOf } from "../post/post.ts";
import { queuesOf } from "./inbox.ts";
import { showInPane } from "./to-pane.ts";

export interface Outgoing {
  /** `lead`, a task, or a name in the lead record. */
  readonly to: string;
  readonly text: string;
}

interface SendContext {
  readonly plan: Plan;
  readonly store: Store;
  readonly sender: Participant;
  /** With the capacity line. */
  readonly text: string;
}

/** Sends a notice, which takes no reply. To the lead, a lane speaks the fixed vocabulary. */
export async function notify(ref: PlanRef, outgoing: Outgoing): Promise<Letter> {
  const context = await sendContextOf(ref, outgoing.text);
  const { store, sender, text } = context;
  const to = await recipientOf(context, outgoing.to);
  if (to === LEAD && !isLaneNotice(text) && (await isLane(context))) throw outsideVocabulary();
  return showInPane(
    ref,
    store,
    await postLetter(store, { from: sender.name, to, kind: "notice", body: { text } }),
  );
}

/** Asks for a fact, and returns at once: the reply comes to the sender's inbox. */
export async function ask(ref: PlanRef, outgoing: Outgoing): Promise<Letter> {
  const context = await sendContextOf(ref, outgoing.text);
  const { store, sender, text } = context;
  return showInPane(
    ref,
    store,
    await postAsk(store, sender.name, await recipientOf(context, outgoing.to), text),
  );
}

export async function reply(
  ref: PlanRef,
  request: { readonly id: string; readonly text: string },
): Promise<Letter> {
  const { store, sender, text } = await sendContextOf(ref, request.text);
  const waiting = await Promise.all(queuesOf(sender).map((queue) => store.inbox(queue)));
  const asked = waiting.flat().find(({ id, kind }) => id === request.id && kind === "ask");
  if (asked) return showInPane(ref, store, await postReply(store, asked, sender.name, text));
  throw new Refusal({
    code: "no_such_ask",
    message: `No ask ${request.id} waits for ${sender.name}. An ask takes one reply, and a notice none.`,
    next: "dwp message inbox",
  });
}

async function sendContextOf(ref: PlanRef, text: string): Promise<SendContext> {
  assertSendable({ message: text });
  const plan = openPlan(ref);
  const signed = parseCapacityLine(text)
    ? text.trim()
    : `${text.trim()}\n${await ownCapacityLine(ref, plan)}`;
  return { plan, store: await storeOf(ref), sender: await participantOf(ref), text: signed };
}

/** An agent that dwp started, or one that a lead by hand has listed. */
async function isLane({ store, sender }: SendContext): Promise<boolean> {
  return sender.task !== undefined || Boolean((await store.record())?.lanes.includes(sender.name));
}

async function ownCapacityLine(ref: PlanRef, plan: Plan): Promise<string> {
  const env = envOf(ref);
  const account = env.DWP_ACCOUNT && declaredPool(plan).accounts.find(({ name }) => name === env.DWP_ACCOUNT);
  if (!account) return capacityLine({ verdict: "unknown", headroom_pct: null, account: null });
  return capacityLine(await readCapacity(account, { env, cwd: plan.root }));
}

async function recipientOf({ plan, store, sender }: SendContext, given: string): Promise<string> {
  const [name, record] = [addressOf(given), await store.record()];
  if (name === LEAD || name === record?.lead) return LEAD;
  // A lane's pane is its task's id and a number.
  const task = findTask(plan, name.replace(/\.\d+$/, ""));
  const panes = [...(record?.lanes ?? []), ...(record?.succession ?? [])];
  if (task instanceof Refusal) {
    if (panes.includes(name)) return name;
    const known = someOf([LEAD, ...plan.index.tasks.keys(), ...panes]);
    throw badRecipient(`Nobody here is called '${given}'.`, `Address it to one of: ${known}`);
  }
  if (task.id === sender.name) throw badRecipient(`${task.id} is your own task.`, "Address it to another.");
  if (isTaskDone(plan, task))
    throw badRecipient(`${task.id} is done, so nobody reads its mail.`, "Read its work.");
  return task.id;
}

function badRecipient(message: string, next: string): Refusal {
  return new Refusal({ code: "bad_recipient", message, next });
}

function outsideVocabulary(): Refusal {
  return new Refusal({
    kind: "usage",
    code: "not_in_vocabulary",
    message: `A lane's notice to the lead begins with one of: ${LANE_VOCABULARY}.`,
    next: 'For example: dwp message notify lead "done: the parser passes its tests"',
  });
}
