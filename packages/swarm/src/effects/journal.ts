import { redactSecrets } from "@dwp/io";
import { type Escalation, openEscalations } from "@dwp/ledger";
import { startAtCommit, type Transaction } from "@dwp/ledger/internal";
import { isCircumstance } from "@dwp/ledger/queries";
import { raise, resolutionOf } from "@dwp/mail/internal";
import { sentBack } from "@dwp/runner/internal/watch";
import { cutToEnd } from "@dwp/wire/internal";
import { type Lead, write } from "../context.ts";
import type { JournalEffect, Sequel, Setback } from "../rules/effects.ts";
import { retryOrQuestion } from "../rules/setbacks.ts";
import { LEAD_ACTOR } from "../rules/statements.ts";

type Writer = Pick<Lead, "ref" | "abilities" | "say">;

const DETAIL_KEPT = 8000;

export async function writeToJournal(lead: Writer, effect: JournalEffect): Promise<Sequel> {
  if (effect.kind === "start") return void (await startAtCommit(lead.ref, { ...effect, actor: LEAD_ACTOR }));
  return write(lead.ref, (writing): Sequel => {
    switch (effect.kind) {
      case "record":
        return void writing.append(effect.event);
      case "ask":
        return void raise(writing, effect.question);
      case "send_back":
        return void sendBack(lead, writing, effect.setback);
      case "withdraw":
        return void withdraw(writing, ({ seq }) => effect.questions.some((asked) => asked.seq === seq));
      case "park": {
        const raised = effect.needs.map((need) => raise(writing, need).seq);
        withdraw(writing, ({ seq, topic }) => isCircumstance(topic) && !raised.includes(seq));
        return { kind: "ended", result: { outcome: "parked", needs: openEscalations(writing.plan) } };
      }
    }
  });
}

/** In one transaction, so that no crash leaves work sent back with neither a retry nor a question on record. */
function sendBack({ ref, abilities, say }: Writer, writing: Transaction, setback: Setback): void {
  const { task, names_hidden } = setback;
  const cause = redactSecrets(setback.cause, ref.env);
  const detail = cutToEnd(redactSecrets(setback.detail ?? "", ref.env), DETAIL_KEPT);
  const remedy = setback.remedy && redactSecrets(setback.remedy, ref.env);
  const { seq } = writing.append(sentBack.draft({ task, cause, detail, names_hidden, remedy }));
  const next = retryOrQuestion(writing.plan, abilities.abilities, { ...setback, cause, remedy }, seq);
  if ("question" in next) {
    raise(writing, next.question);
    return;
  }
  writing.append(next.retry);
  say("retry", `sent back: ${cause}`, task);
}

/** The person may have answered meanwhile, and their answer stands. */
function withdraw({ plan, append }: Transaction, isOver: (asked: Escalation) => boolean): void {
  for (const asked of openEscalations(plan).filter(isOver))
    append(resolutionOf(asked, "The question no longer arises."));
}
