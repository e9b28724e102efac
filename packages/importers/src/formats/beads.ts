/* Beads' issues.jsonl: one issue a line. An issue with children only groups them, and is no task itself. */
import { byCodePoint, isJsonObject, parseDocument, Refusal } from "@dwp/wire";
import { text } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { type ForeignPlan, labelled, type Note, paragraphs, type SourceFile } from "../foreign.ts";
import { mentionsIn } from "../markdown/mentions.ts";
import { checkedEntries, textField } from "./entries.ts";

const USUAL_PRIORITY = 2;

const issueSchema = z.object({
  id: text(),
  title: text(),
  description: textField(),
  design: textField(),
  acceptance_criteria: textField(),
  notes: textField(),
  status: textField(),
  priority: z.nullish(z.number()),
  created_at: textField(),
  dependencies: z.nullish(z.array(z.object({ depends_on_id: z.string(), type: textField() }))),
});

type Issue = z.output<typeof issueSchema>;

export function readBeads({ name, text }: SourceFile): ForeignPlan {
  const unparsed: Note[] = [];
  const lines = text.split(/\r\n?|\n/).flatMap((line, at) => {
    const place = { file: name, line: at + 1 };
    const parsed = line.trim() === "" ? undefined : parseDocument(line, name);
    if (parsed instanceof Refusal)
      unparsed.push({ ...place, message: "is not valid JSON, so it is left out" });
    if (!parsed || parsed instanceof Refusal) return [];
    return isJsonObject(parsed.value) && parsed.value.status === "tombstone"
      ? []
      : { value: parsed.value, place };
  });
  const { entries, notes } = checkedEntries(lines, issueSchema);
  // A merge can leave an issue on two lines, of which the later is the newer.
  const issues = new Map(entries.map((issue) => [issue.id, issue]));
  const ancestorsOf = (issue: Issue): Issue[] => {
    const found = new Set([issue]);
    for (const one of found)
      for (const id of linksOf(one, "parent-child")) if (issues.has(id)) found.add(issues.get(id) as Issue);
    return [...found].slice(1);
  };
  const parents = new Set([...issues.values()].flatMap(ancestorsOf));
  const leaves = [...issues.values()].filter((issue) => !parents.has(issue));
  const leavesOf = (id: string): string[] => {
    const group = issues.get(id);
    if (!group || !parents.has(group)) return [id];
    return leaves.filter((leaf) => ancestorsOf(leaf).includes(group)).map((leaf) => leaf.id);
  };

  const tasks = leaves.toSorted(byUrgency).map((issue) => {
    const groups = ancestorsOf(issue);
    const blockers = [issue, ...groups].flatMap((one) => linksOf(one, "blocks"));
    const background = groups.map((group) => paragraphs(`Part of "${group.title}".`, textOf(group)));
    return {
      key: issue.id,
      place: issue.place,
      title: issue.title,
      description: paragraphs(textOf(issue), ...background),
      isFinished: issue.status === "closed",
      after: blockers.flatMap(leavesOf).filter((id) => id !== issue.id),
      ...mentionsIn(paragraphs(issue.title, textOf(issue))),
    };
  });
  return { format: "beads", tasks, notes: [...unparsed, ...notes] };
}

function linksOf({ dependencies }: Issue, kind: "blocks" | "parent-child"): string[] {
  return (dependencies ?? [])
    .filter(({ type }) => (type || "blocks") === kind)
    .map((link) => link.depends_on_id);
}

function byUrgency(a: Issue, b: Issue): number {
  const byPriority = (a.priority ?? USUAL_PRIORITY) - (b.priority ?? USUAL_PRIORITY);
  return byPriority || byCodePoint(a.created_at ?? "", b.created_at ?? "");
}

function textOf({ description, design, acceptance_criteria, notes }: Issue): string {
  return paragraphs(
    description,
    labelled("Design", design),
    labelled("Acceptance criteria", acceptance_criteria),
    labelled("Notes", notes),
  );
}
