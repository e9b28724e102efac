/* A v8 plan's blocker. It is an open escalation too, so whatever waits for an answer waits for it. */
import { type Entry, type JournalEvent, proseOf } from "@dwp/journal";
import { isConfirmed } from "./marks.ts";
import type { Records } from "./types.ts";

export function recordBlocker(records: Records, event: JournalEvent<"blocker">, entry: Entry): void {
  const { blocker: active, escalations } = records;
  const { seq, ts, task, reason = "", needs = "", class: name = "C1", resolver } = event;
  if (event.action === "raised") {
    if (active) escalations.delete(active.seq);
    records.blocker = {
      task,
      reason,
      needs,
      class: name,
      resolver,
      seq,
      since: active?.task === task ? active.since : ts,
    };
    const question = `${reason} (needs: ${needs})`;
    escalations.set(seq, { seq, ts, task, class: name, question, resolver: resolver ?? "human" });
    return;
  }
  const asked = active?.task === task ? escalations.get(active.seq) : undefined;
  if (!asked) return;
  records.blocker = undefined;
  const text = proseOf(event.note).trim() || "The blocker is lifted.";
  escalations.set(asked.seq, {
    ...asked,
    answer: { seq, text, by: event.actor, confirmed: isConfirmed(entry) },
  });
}
