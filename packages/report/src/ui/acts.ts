/* What the page's buttons do: the same calls as `dwp answer`, `tell`, `stop` and `redo`. */
import type { PlanRef } from "@dwp/ledger";
import { answer, redo, type Speaker, stop, tell } from "@dwp/mail";
import { isRunning } from "@dwp/mail/internal";
import { isBlank, Refusal, someOf } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";

const ACTS = ["answer", "tell", "tell-now", "stop", "stop-now", "redo", "send-back"] as const;

/** A form's fields. */
interface Act {
  readonly act: (typeof ACTS)[number];
  readonly task?: string | undefined;
  readonly seq?: string | undefined;
  readonly text?: string | undefined;
}

const isAct = lazyGuard<Act>(() =>
  z.object({
    act: z.enum(ACTS),
    task: z.optional(z.string()),
    seq: z.optional(z.string()),
    text: z.optional(z.string()),
  }),
);

/** Records the act in the JSON `body`, and says what follows from it. */
export async function perform(ref: PlanRef, speaker: Speaker, body: string): Promise<string> {
  const act = parseIfValid(body, isAct);
  if (!act) throw badAct("That is not one of the page's forms.", "Load the page again.");
  const done = await record(ref, speaker, act);
  return act.act.startsWith("stop") || (await isRunning(ref))
    ? done
    : `${done} No run is going: start one with dwp run.`;
}

async function record(ref: PlanRef, speaker: Speaker, { act, task, seq, text = "" }: Act): Promise<string> {
  const words = (): string => {
    if (isBlank(text)) throw badAct("There are no words to send.", "Write them first.");
    return text;
  };
  const now = act.endsWith("-now");
  switch (act) {
    case "answer":
      await answer(ref, { ...speaker, seq: Number(seq), text: words() });
      return "Answered.";
    case "tell":
    case "tell-now": {
      const { isMidTurn } = await tell(ref, { ...speaker, task: task ?? "", text: words(), now });
      return `Told ${task}. ${now && isMidTurn ? "Its turn ends now, and the next" : "Its next turn"} has your words.`;
    }
    case "stop":
    case "stop-now": {
      const stopped = await stop(ref, { ...speaker, task, now });
      if (stopped.seq === undefined) return "No run is going.";
      return `${task ?? "The run"} stops${stopped.isMidTurn && !now ? " when the work in hand is finished" : ""}.`;
    }
    case "redo":
      await redo(ref, { ...speaker, task: task ?? "" });
      return `${task} goes on.`;
    case "send-back": {
      const { reopened } = await redo(ref, { ...speaker, task: task ?? "", why: words() });
      const others = reopened.filter((id) => id !== task);
      return `${task} goes back to an agent${others.length > 0 ? `, and ${someOf(others)} will be checked again` : ""}.`;
    }
  }
}

function badAct(message: string, next: string): Refusal {
  return new Refusal({ kind: "usage", code: "invalid_act", message, next });
}
