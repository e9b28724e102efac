/* ralph's prd.json: user stories, taken one at a time by priority. */
import { type JsonDocument, type JsonObject, stringOf } from "@dwp/wire";
import { text } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { type ForeignPlan, inSequence, keyMaker, labelled, paragraphs } from "../foreign.ts";
import { entriesAt, keyField, rankOf, textField } from "./entries.ts";

const LAST = Number.MAX_SAFE_INTEGER;

const storySchema = z.object({
  id: z.optional(keyField()),
  title: text(),
  description: textField(),
  acceptanceCriteria: z.nullish(z.union([z.array(z.string()), z.string()], "must be a list of texts")),
  priority: z.nullish(keyField()),
  passes: z.nullish(z.boolean()),
  notes: textField(),
  dependsOn: z.nullish(z.array(keyField())),
});

export function readRalph(document: JsonDocument, prd: JsonObject): ForeignPlan | undefined {
  if (!Array.isArray(prd.userStories)) return undefined;
  const { entries, notes } = entriesAt(document, ["userStories"], prd.userStories, storySchema);
  const keyOf = keyMaker();
  const tasks = entries
    .toSorted((a, b) => (rankOf(a.priority) ?? LAST) - (rankOf(b.priority) ?? LAST))
    .map((story, at) => {
      const criteria = [story.acceptanceCriteria ?? []].flat().map((criterion) => `- ${criterion}`);
      const description = paragraphs(
        story.description,
        labelled("Acceptance criteria", criteria.join("\n")),
        labelled("Notes", story.notes),
      );
      return {
        key: keyOf(String(story.id ?? at + 1)),
        place: story.place,
        title: story.title,
        description,
        isFinished: story.passes === true,
        after: (story.dependsOn ?? []).map(String),
        words: paragraphs(story.title, description),
      };
    });
  const hasOwnOrder = tasks.some(({ after }) => after.length > 0);
  return {
    format: "ralph",
    name: stringOf(prd.branchName)?.replace(/.*\//, "") ?? stringOf(prd.name) ?? stringOf(prd.project),
    goal: stringOf(prd.description),
    tasks: hasOwnOrder ? tasks : inSequence(tasks),
    notes,
  };
}
