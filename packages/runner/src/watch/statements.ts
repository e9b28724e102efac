/* What a lead records that the report reads too. Journals store these, so a field may be added but never changed. */
import { defineMark, defineStatement } from "@dwp/journal/internal";
import * as z from "zod/mini";

export const sentBack = defineStatement("sent-back", () =>
  z.object({
    task: z.string(),
    /** Our own sentence. */
    cause: z.string(),
    /** A log's tail or a reviewer's words. */
    detail: z.optional(z.string()),
    /** What to do about it. */
    remedy: z.optional(z.string()),
    /** It tells the agent of the files that git ignores. */
    names_hidden: z.optional(z.boolean()),
    /** The names of the doubts that it tells the agent of. */
    doubts: z.optional(z.array(z.string())),
    /** The agent may rightly find nothing to change. */
    may_stand: z.optional(z.boolean()),
  }),
);

export const reviewMark = defineMark(() =>
  z.object({
    review: z.string(),
    task: z.optional(z.string()),
    commit: z.string(),
    account: z.optional(z.string()),
  }),
);

/** A review's line is `REVIEW: STATE: FINDING`. That of one task's diff has a field for the task before its finding. */
export function findingIn(line: string, { task }: { readonly task?: string | undefined }): string {
  return line
    .split(": ")
    .slice(task === undefined ? 2 : 3)
    .join(": ");
}
