import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { type Examination, hiddenPathsOf, PATHS_RECORDED } from "@dwp/ledger/internal";
import { hiddenTestsOf } from "@dwp/ledger/queries";
import { type Doubt, describeSign, notPassed, signsIn, touchesOnlyTests } from "@dwp/proof/internal";
import { cut } from "@dwp/wire";
import type { CheckFindings, Work } from "./check.ts";

export type Findings = Pick<CheckFindings, "doubts" | "notes">;

const TEXT_KEPT = 400;
export const LAST_WORDS_KEPT = 1500;

/** Each hidden test must be seen to pass, since the work may have kept the check from running it. */
function judgeHidden(
  plan: Plan,
  task: Task,
  checks: readonly CheckFindings[],
): { doubts: Doubt[]; passed: number } {
  const hidden = hiddenPathsOf(plan.policy, task).length > 0 ? hiddenTestsOf(plan, task.id) : undefined;
  if (!hidden) return { doubts: [], passed: 0 };
  const absent = hidden.reported
    ? notPassed(
        hidden.tests,
        checks.flatMap(({ report }) => report ?? []),
      )
    : [];
  return {
    doubts: absent.map((subject) => ({
      name: "test-dropped",
      subject,
      evidence: `the hidden test "${subject}" did not run`,
    })),
    passed: hidden.tests.length || hidden.paths.length,
  };
}

/** What goes on record. A doubt that the plan allows for is a note there. */
export function summarize(
  plan: Plan,
  { task, changes }: Work,
  checks: readonly CheckFindings[],
  effort: Findings,
  env: NodeJS.ProcessEnv,
): Examination {
  const { policy } = plan;
  const hidden = judgeHidden(plan, task, checks);
  const isDeclared =
    Boolean(policy.tasks?.[task.id]?.changes_tests) || touchesOnlyTests(task.touched_surface);
  const isMeant = ({ name }: Doubt): boolean =>
    isDeclared && (name === "test-dropped" || name === "check-changed");
  const all = [...checks.flatMap(({ doubts }) => doubts), ...effort.doubts, ...hidden.doubts];
  const meant = checks.flatMap((check) => check.doubts.filter(isMeant));
  const excused = policy.doubts ? meant : all;
  const notes = [
    ...excused.map(({ evidence }) => evidence),
    ...[...checks, effort].flatMap((found) => found.notes),
    ...signsIn(changes).map(describeSign),
  ];
  const clean = (text: string, most = TEXT_KEPT): string => cut(redactSecrets(text, env), most);
  const total = (count: (check: CheckFindings) => number | undefined): number =>
    checks.reduce((sum, check) => sum + (count(check) ?? 0), 0);
  return {
    task: task.id,
    doubts: [...new Map(all.map((doubt) => [doubt.evidence, doubt])).values()]
      .filter((doubt) => !excused.includes(doubt))
      .slice(0, PATHS_RECORDED)
      .map(({ name, subject, evidence }) => ({
        name,
        subject: clean(subject),
        evidence: clean(evidence, TEXT_KEPT + LAST_WORDS_KEPT),
      })),
    notes: [...new Set(notes)].slice(0, PATHS_RECORDED).map((note) => clean(note)),
    excused: excused.length,
    passed:
      total(({ report }) => report?.tests.filter(({ status }) => status === "passed").length) || undefined,
    fixed: total(({ fixed }) => fixed),
    added: total(({ added }) => added),
    hidden: hidden.passed,
    need_work: checks
      .filter(
        ({ criterion, needsWork }) => needsWork || (hidden.passed > 0 && policy.checks?.[criterion]?.hidden),
      )
      .map(({ criterion }) => criterion),
  };
}
