/* What the approved plan says: the task, how it is judged, and the plan around it. */

import { type Criterion, isControlled, isRunnable, type Task, testsOf } from "@dwp/contract";
import { checkAsTyped } from "@dwp/contract/internal";
import type { Plan } from "@dwp/ledger";
import { markdownFence } from "@dwp/wire/markdown";
import { type BriefSection, bullets, paragraphs, prose } from "./sections.ts";

export type Terms = Pick<Plan, "contract" | "index" | "policy" | "root"> & Partial<Pick<Plan, "records">>;

export function whatIsWanted({ policy }: Terms, task: Task): string {
  const { description, read = [] } = policy.tasks?.[task.id] ?? {};
  const files = [...new Set([...read, ...(policy.read ?? [])])];
  return paragraphs(prose(description), files.length > 0 && `Read first: ${files.join(", ")}`);
}

export function judgementSection(plan: Terms, task: Task): BriefSection {
  const { contract, policy } = plan;
  const inFolder = (policy.cwd ?? ".") === "." ? "" : ` in ${policy.cwd}`;
  const invariants = contract.invariants.map(({ id, statement }) => {
    const check = policy.invariants?.[id]?.check;
    return paragraphs(
      `Must stay true: ${statement}`,
      check && `Checked${inFolder} by:\n\n${markdownFence(check)}`,
    );
  });
  const suite = policy.suite?.length
    ? `The plan's work as a whole must also pass${inFolder}:\n\n${markdownFence(policy.suite.join("\n"))}\n\nWhat already failed there before the plan began is not this task's to fix.`
    : undefined;
  return {
    title: "How it is judged",
    text: paragraphs(
      `dwp runs each check itself, on a clean checkout of the work${policy.setup?.length ? ", after the plan's setup" : ""}.`,
      ...task.gate_intent.map(({ criterion, check }) => criterionText(plan, task, criterion, check)),
      ...invariants,
      suite,
    ),
  };
}

export function planSection({ contract: { outcome }, policy }: Terms): BriefSection {
  const listed = (lead: string, items: readonly string[] = []): string | false =>
    items.length > 0 && `${lead}\n\n${bullets(items)}`;
  return {
    title: "The plan",
    text: paragraphs(
      prose(`Its goal: ${outcome.statement}`),
      prose(policy.context),
      listed("Out of scope:", outcome.out_of_scope),
      listed("Questions that were left open. Keep to what they assume:", policy.questions),
    ),
  };
}

function criterionText({ index, policy }: Terms, task: Task, id: string, check: string): string {
  const criterion = index.criteria.get(id) as Criterion;
  // The usual statement only repeats the check.
  const statement = [check, `${check} passes`].includes(criterion.statement) ? "" : ` ${criterion.statement}`;
  if (!isRunnable(criterion))
    return paragraphs(statement && `${id}:${statement}`, `A person judges ${id}: ${check}`);
  const { expect, compare, hidden } = policy.checks?.[id] ?? {};
  const tests = testsOf(policy, task);
  const withTests = tests.length > 0 ? `, given only your ${tests.join(", ")}` : "";
  const bounds = Object.entries(compare ?? {}).map(
    ([bound, change]) => `${bound.replace("_", " ")} ${change}`,
  );
  return paragraphs(
    `${id}:${statement}`,
    markdownFence(checkAsTyped(policy, id, check.trimEnd())),
    bullets([
      expect && `Its output must match /${expect}/.`,
      bounds.length > 0 && `The number that it prints must change by ${bounds.join(" and ")}.`,
      hidden &&
        `It runs with hidden tests laid over the work, as ${hidden.join(", ")}. Its writer learns only which of them fail, and must not look for them.`,
      isControlled(criterion) && `It must fail on the old code${withTests}.`,
    ]),
  );
}
