import type { Criterion } from "@dwp/contract";
import type { FieldPath } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { fullId, shortId } from "../file/names.ts";
import {
  type CheckEntry,
  type ControlEntry,
  type CriterionEntry,
  listOf,
  type TaskEntry,
} from "../file/schema.ts";
import { RATIONALES } from "./defaults.ts";

/** One check of a task, whichever shorthand it was written in. */
export interface Check {
  /** From the task's own entry. */
  readonly path: FieldPath;
  readonly entry: CheckEntry;
  /** The command, or what a person must confirm. */
  readonly text: string;
  readonly criterion: Criterion;
}

type Written = [path: FieldPath, entry: CheckEntry];

export function checksOf(task: TaskEntry): Check[] {
  const counts = { run: 0, signoff: 0 };
  return writtenChecks(task).map(([path, entry]) => {
    const kind = entry.run === undefined ? "signoff" : "run";
    counts[kind] += 1;
    const id = entry.id ?? defaultCheckId(task.id, kind, counts[kind]);
    const control = entry.control ?? (kind === "run" ? task.control : undefined);
    return { path, entry, text: textOf(entry), criterion: criterionOfCheck({ ...entry, id, control }) };
  });
}

/** Numbered by position, so that adding a check at the end leaves the evidence of the others alone. */
export function defaultCheckId(task: string, kind: "run" | "signoff", nth: number): string {
  return `${shortId(task)}${kind === "signoff" ? "-signoff" : ""}${nth > 1 ? `-${nth}` : ""}`;
}

/** The defaults leave out the task's title, so that rewording it voids no evidence. */
export function criterionOfCheck(entry: CheckEntry & { id: string }): Criterion {
  const text = textOf(entry);
  const defaults: Omit<CriterionEntry, "id"> =
    entry.run === undefined
      ? { statement: text, evidence: ["asserted"] }
      : { statement: `${text} passes`, control: "exempt" };
  return criterionOf({
    id: entry.id,
    statement: entry.statement ?? defaults.statement,
    observable: entry.observable ?? text,
    evidence: entry.evidence ?? defaults.evidence,
    control: entry.control ?? defaults.control,
  });
}

export function criterionOf({ id, statement, observable, evidence, control }: CriterionEntry): Criterion {
  return {
    id: fullId("AC", id),
    statement,
    observable_check: observable ?? statement,
    accepted_evidence: evidence ?? ["observed"],
    control: controlOf(control),
  };
}

function controlOf(control: ControlEntry | undefined): Criterion["control"] {
  if (control === undefined || control === "none") return undefined;
  if (typeof control === "string") return { kind: control, rationale: RATIONALES[control] };
  return { kind: control.kind, rationale: control.why };
}

function writtenChecks(task: TaskEntry): Written[] {
  const asEntry = (check: string | CheckEntry): CheckEntry =>
    typeof check === "string" ? { run: check } : check;
  const written = [
    ...listOf(task.check).map((check): Written => [["check"], asEntry(check)]),
    ...listOf(task.checks).map((check, at): Written => [["checks", at], asEntry(check)]),
    ...listOf(task.signoff).map((signoff, at): Written => [["signoff", at], { signoff }]),
  ];
  if (!task.child) return written;
  const { repo, plan } = task.child;
  const run = `cd ${shellWord(repo)} && dwp verify --plan ${shellWord(plan)} --complete`;
  if (written.some(([, entry]) => entry.run === run)) return written;
  const statement = `The plan ${plan} in ${repo} is complete and verified.`;
  return [...written, [["child"], { id: `${shortId(task.id)}-child`, run, statement, control: "exempt" }]];
}

function textOf({ run, signoff }: CheckEntry): string {
  return (run ?? signoff ?? "").trim();
}
