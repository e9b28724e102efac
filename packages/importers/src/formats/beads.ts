/* Beads' issues.jsonl: one issue a line. An issue with children only groups them, and is no task itself. */
import { byCodePoint, type JsonDocument, parseDocument, Refusal } from "@dwp/wire";
import { text } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { type ForeignPlan, labelled, type Note, paragraphs, type SourceFile } from "../foreign.ts";
import { checkedEntries, type Entries, entriesAt, keyField, labelOf, rankOf, textField } from "./entries.ts";

const USUAL_PRIORITY = 2;
const KNOWN_LINK =
  /^(blocks|parent-child|related|relates-to|discovered-from|duplicates|supersedes|replies-to)$/;

const issueSchema = z.object({
  id: text(),
  title: text(),
  description: textField(),
  design: textField(),
  acceptance_criteria: textField(),
  notes: textField(),
  status: textField(),
  priority: z.nullish(keyField()),
  created_at: textField(),
  dependencies: z.nullish(z.array(z.object({ depends_on_id: z.string(), type: textField() }))),
});

type Issue = z.output<typeof issueSchema>;

/** As `bd export` writes it. */
export function readBeadsLines({ name, text }: SourceFile): ForeignPlan {
  const unparsed: Note[] = [];
  const lines = text.split(/\r\n?|\n/).flatMap((line, at) => {
    const place = { file: name, line: at + 1 };
    if (line.trim() === "") return [];
    const parsed = parseDocument(line, name);
    if (!(parsed instanceof Refusal)) return { value: parsed.value, place };
    unparsed.push({ ...place, message: "is not valid JSON, so it is left out" });
    return [];
  });
  const { entries, notes } = checkedEntries(lines, issueSchema);
  return planOf({ entries, notes: [...unparsed, ...notes] });
}

/** As `bd list --json` prints it. */
export function readBeadsList(document: JsonDocument, issues: readonly unknown[]): ForeignPlan {
  return planOf(entriesAt(document, [], issues, issueSchema));
}

function planOf({ entries, notes }: Entries<Issue>): ForeignPlan {
  // A merge can leave an issue on two lines, of which the later is the newer.
  const issues = new Map(entries.map((issue) => [issue.id, issue]));
  for (const { id, status } of issues.values()) if (labelOf(status) === "tombstone") issues.delete(id);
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
      isFinished: labelOf(issue.status) === "closed",
      after: blockers.flatMap(leavesOf).filter((id) => id !== issue.id),
      words: paragraphs(issue.title, textOf(issue)),
    };
  });
  const unknownLinks = leaves.flatMap(({ id, dependencies, place }) =>
    (dependencies ?? [])
      .filter(({ type }) => !KNOWN_LINK.test(kindOf(type)))
      .map(({ type, depends_on_id }) => ({
        ...place,
        message: `the link "${type}" from ${id} to ${depends_on_id} is not read as an order`,
      })),
  );
  return { format: "beads", tasks, notes: [...notes, ...unknownLinks] };
}

function linksOf({ dependencies }: Issue, kind: "blocks" | "parent-child"): string[] {
  return (dependencies ?? []).filter(({ type }) => kindOf(type) === kind).map((link) => link.depends_on_id);
}

function kindOf(type: string | null | undefined): string {
  return labelOf(type) || "blocks";
}

function byUrgency(a: Issue, b: Issue): number {
  const byPriority = (rankOf(a.priority) ?? USUAL_PRIORITY) - (rankOf(b.priority) ?? USUAL_PRIORITY);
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
