/* What the person has done to steer a plan. Journals store these, so a field may be added but never changed. */
import { defineStatement } from "@dwp/journal/internal";
import * as z from "zod/mini";

/** If the task's last turn finished, or its work is `merged` already, that work is judged again with no agent first. */
export const judgeAgain = defineStatement("judge-again", () =>
  z.object({ task: z.string(), merged: z.optional(z.boolean()) }),
);
