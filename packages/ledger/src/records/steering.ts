/* What the person has said to a plan under way. Journals store these, so a field may be added but never changed. */
import type { Entry } from "@dwp/journal";
import { defineStatement } from "@dwp/journal/internal";
import * as z from "zod/mini";
import type { Records } from "./types.ts";

/** Words for the task's agents. With `now`, the turn that is under way ends for them. */
export const personTold = defineStatement("told", () =>
  z.object({ task: z.string(), text: z.string(), now: z.optional(z.boolean()) }),
);

/** With no task it stops the run, and binds only a lead that was running then. With `now`, no turn is waited for. */
export const stopAsked = defineStatement("stop", () =>
  z.object({ task: z.optional(z.string()), now: z.optional(z.boolean()) }),
);

export function recordSteering(records: Records, entry: Entry): void {
  if (entry.edited) return;
  const { seq, ts, actor: by } = entry.event;
  const told = personTold.read(entry);
  if (told)
    records.told.set(told.task, [...(records.told.get(told.task) ?? []), { seq, ts, by, text: told.text }]);
  const stop = stopAsked.read(entry);
  if (stop && stop.task === undefined) records.stop = { seq, by, now: stop.now === true };
}
