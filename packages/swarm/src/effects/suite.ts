import { redactSecrets } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { checkKey, failedAtStartMessage, type SuiteRun, suiteRan } from "@dwp/ledger/internal";
import { baseOf } from "@dwp/ledger/queries";
import { failuresOf, type NamedCheck, newFailuresOf, suiteOf } from "@dwp/outcomes/internal";
import { cut } from "@dwp/wire";
import { cutToEnd } from "@dwp/wire/internal";
import { type CommitRun, type Lead, readPlan, write } from "../context.ts";
import type { EffectOf, Happening } from "../rules/effects.ts";
import { cannotRun } from "../rules/tries.ts";
import { recordWithLog, runUntilSettled } from "./commit-checks.ts";

const FAILURES_KEPT = 2000;
const NAMES_KEPT = 10;
const TAIL_KEPT = 2000;

export async function runSuite(lead: Lead, { commit }: EffectOf<"run_suite">): Promise<Happening> {
  const plan = readPlan(lead.ref);
  const checks = suiteOf(plan);
  const isStart = commit === baseOf(plan);
  // A failure at the start is excused from then on. So one that a parallel check may have caused is run again first.
  const isBlamed = (run: CommitRun, { command }: NamedCheck): boolean =>
    newFailuresOf(plan, command, run).length > 0 && (!isStart || run.hadCompany);
  const settled = await runUntilSettled(lead, plan, { commit, checks }, isBlamed);
  for (const [at, { command }] of checks.entries()) {
    const run = settled.runs[at] as CommitRun;
    const facts = { ...factsOf(lead, plan, command, run), commit, is_start: isStart || undefined };
    if (run.exitCode === 0) await write(lead.ref, ({ append }) => append(suiteRan.draft(facts)));
    else
      await recordWithLog(lead, plan, { run, folder: "suite", name: commit.slice(0, 12) }, (log) =>
        suiteRan.draft({ ...facts, log }),
      );
    if (run.exitCode !== 0 && isStart) lead.say("notice", failedAtStartMessage(facts));
    else lead.say("check", `the suite's \`${facts.command}\` ${wordsFor(facts)} at ${commit.slice(0, 12)}`);
  }
  const flaked = settled.flaked.filter(
    ({ check }) => !isStart || settled.runs[checks.indexOf(check)]?.exitCode === 0,
  );
  return { kind: "checks_settled", flaked };
}

function factsOf({ ref }: Lead, plan: Plan, command: string, run: CommitRun): Omit<SuiteRun, "commit"> {
  const clean = (text: string): string => redactSecrets(text, ref.env);
  const fresh = newFailuresOf(plan, command, run);
  const named = fresh.flatMap(({ name }) => name || []).slice(0, NAMES_KEPT);
  return {
    check: checkKey(command),
    command: cut(clean(command), 500),
    lacked: run.objection === "no_test" ? "tests" : cannotRun(run.exitCode) ? "program" : undefined,
    failures: failuresOf(run)
      .slice(0, FAILURES_KEPT)
      .map(({ key }) => key),
    ...(fresh.length > 0 && {
      named: named.map((name) => cut(clean(name), 200)),
      tail: cutToEnd(clean(run.tail), TAIL_KEPT),
    }),
  };
}

function wordsFor({ failures, named }: SuiteRun): string {
  if (named) return "fails";
  return failures.length > 0 ? "fails only as it did at the start," : "passes";
}
