import { isDirectory } from "@dwp/io";
import { type PlanRef, plansDirOf } from "@dwp/ledger";
import { type Verification, type VerifyOptions, verifyPlan } from "@dwp/outcomes";
import { type Rerun, verifyAll } from "@dwp/outcomes/internal";
import { countOf, Refusal, someOf } from "@dwp/wire";
import { withPlanFlag } from "@dwp/wire/internal";
import { defineCommand, type Session } from "../shell/command.ts";
import { showFailure } from "./shared/gate-output.ts";
import { planRef, REPO_OPTION } from "./shared/plan.ts";

const MOST_SHOWN = 50;

export const command = defineCommand({
  summary: "Check that a plan's records are sound; write nothing",
  options: {
    plan: { value: "PLAN", help: "a plan's folder, number or slug; default: every plan of the repository" },
    ...REPO_OPTION,
    complete: { help: "every task must also be done" },
    rerun: { help: "run every done task's checks again on the present tree" },
  },
  async run({ plan, repo, complete, rerun }, session) {
    const refTo = (name: string | undefined): PlanRef => withRealRoot(planRef({ plan: name, repo }, session));
    const options: VerifyOptions = {
      complete,
      rerun,
      signal: rerun ? session.interruption() : undefined,
      onRerun: (result) => showRerun(result, session),
    };
    const verified =
      plan !== undefined || session.env.DWP_PLAN
        ? [await verifyPlan(refTo(plan), options)]
        : await verifyAll(plansDirOf(repo ?? session.cwd, session.env), refTo, options);
    const plans = verified.map((each) => withStepsFor(verified.length > 1 ? each.plan : plan, each));
    const ok = plans.every((verification) => verification.ok);
    return {
      text: plans.flatMap(linesOf).join("\n"),
      json: { ok, plans: plans.map(jsonOf) },
      exitCode: ok ? 0 : 1,
    };
  },
});

function withStepsFor(plan: string | undefined, verification: Verification): Verification {
  const findings = verification.findings.map((finding) => ({
    ...finding,
    next: withPlanFlag(finding.next, plan),
  }));
  return { ...verification, findings };
}

function withRealRoot(ref: PlanRef): PlanRef {
  if (ref.root === undefined || isDirectory(ref.root)) return ref;
  throw new Refusal({
    code: "file_not_found",
    message: `There is no folder at ${ref.root}.`,
    next: "Pass --repo with the repository's root.",
  });
}

function showRerun(rerun: Rerun, session: Session): void {
  session.progress(
    `${rerun.exitCode === 0 ? "pass" : "FAIL"} ${someOf(rerun.subjects.map(({ id }) => id))}: ${rerun.command}`,
  );
  showFailure(rerun, session);
}

function linesOf({ plan, ok, events, tasks, done, findings, notes, reruns }: Verification): string[] {
  const facts = [countOf(events, "event"), `${done} of ${countOf(tasks, "task")} done`];
  if (reruns.length > 0) facts.push(`${countOf(reruns.length, "check")} rerun`);
  return [
    ok
      ? `OK: ${plan} is sound (${facts.join(", ")})`
      : `FAIL: ${plan} has ${countOf(findings.length, "finding")}`,
    ...atMost(findings.map(({ message, next }) => `  - ${message}\n    Next: ${next}`)),
    ...atMost(notes.map(({ message }) => `  note: ${message}`)),
  ];
}

function atMost(lines: string[]): string[] {
  if (lines.length <= MOST_SHOWN) return lines;
  return [
    ...lines.slice(0, MOST_SHOWN),
    `  and ${lines.length - MOST_SHOWN} more, which --format json lists`,
  ];
}

function jsonOf({ reruns, ...rest }: Verification): object {
  const brief = ({ subjects, command, exitCode, reason }: Rerun): object => ({
    subjects,
    command,
    exit_code: exitCode,
    reason: reason ?? null,
  });
  return { ...rest, reruns: reruns.map(brief) };
}
