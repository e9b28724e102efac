/* What a lead does with its queue, whether it is `dwp run` or an agent that leads by hand. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createExclusive } from "@dwp/io";
import type { Fold } from "@dwp/journal";
import type { PlanRef } from "@dwp/ledger";
import { raise, type Transaction, transact } from "@dwp/ledger/internal";
import type { Message, Store } from "@dwp/succession/internal";
import { prettyJson } from "@dwp/wire";
import { decisionMade } from "../escalation/decide.ts";
import { type Letter, letterOf } from "../post/letter.ts";
import { agentActor, LEAD } from "../post/participant.ts";
import { decisionIn, originalOf, questionIn } from "./bodies.ts";

/** The ids of the messages whose decision is in the journal, so that a crash before `take` repeats none. */
const mailedDecisions: Fold<Set<string>> = {
  name: "mailed",
  initial: () => new Set(),
  apply(ids, entry): void {
    const id = decisionMade.read(entry)?.message;
    if (id) ids.add(id);
  },
};

/**
 * Journals what must be journaled, has that published, files each message, and only then takes it.
 * An ask stays until its reply.
 */
export async function fileLeadMail(
  ref: PlanRef,
  store: Store,
  { publish, only }: { publish?: () => Promise<void>; only?: "escalation" } = {},
): Promise<Letter[]> {
  const messages = (await store.inbox(LEAD)).filter(({ kind }) => only === undefined || kind === only);
  if (messages.some(belongsInJournal)) {
    await transact(ref, { folds: [mailedDecisions] }, (writing) => {
      for (const message of messages) journal(writing, message);
    });
    await publish?.();
  }
  const letters: Letter[] = [];
  for (const message of messages) {
    if (message.kind !== "lead") letters.push(file(ref.dir, shown(message)));
    if (message.kind !== "ask") await store.take(message);
  }
  return letters;
}

function belongsInJournal(message: Message): boolean {
  return (decisionIn(message) ?? questionIn(message)) !== undefined;
}

function journal(writing: Transaction, message: Message): void {
  const { plan, append } = writing;
  const actor = agentActor(message.from);
  const known = (task: string | null): string | undefined => plan.index.tasks.get(task ?? "")?.id;
  const asked = questionIn(message);
  if (asked) raise(writing, { ...asked, task: known(asked.task) }, actor);
  const decision = decisionIn(message);
  if (!decision || plan.history.stateOf(mailedDecisions).has(message.id)) return;
  append({ ...decisionMade.draft({ ...decision, task: known(decision.task), message: message.id }), actor });
}

function shown(message: Message): Letter {
  const as = (text: string): Letter => letterOf({ ...message, body: { text } });
  const asked = message.kind === "escalation" && questionIn(message);
  if (asked) return as(`blocked ${asked.class} ${asked.question}`);
  const decision = decisionIn(message);
  return decision ? as(`decided: ${decision.choice}`) : letterOf(originalOf(message) ?? message);
}

function file(planDir: string, letter: Letter): Letter {
  const path = join(planDir, "analysis_results", "messages", `${letter.id}-${letter.kind}.json`);
  mkdirSync(dirname(path), { recursive: true });
  createExclusive(path, prettyJson({ schema: "dwp/letter/v1", ...letter }));
  return letter;
}
