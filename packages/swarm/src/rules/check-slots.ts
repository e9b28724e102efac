/* Which checks may run at the same time, and when one that failed is run again. */
import type { Plan } from "@dwp/ledger";
import { checkFlaked, checkKey } from "@dwp/ledger/internal";
import { flakyChecksOf } from "@dwp/ledger/queries";
import type { NamedCheck } from "@dwp/outcomes/internal";
import { Refusal } from "@dwp/wire";
import { type CheckFailure, type Effect, record, say } from "./effects.ts";

/** `true` for the whole machine, else the names of what no other check may use meanwhile. */
export type Exclusive = true | readonly string[];

export function checksLimitRefusal(checks = 1): Refusal | undefined {
  if (Number.isInteger(checks) && checks >= 1) return undefined;
  return new Refusal({
    kind: "usage",
    code: "limit_exceeded",
    message: `A run needs room for at least 1 check at a time, not ${checks}.`,
    next: "Pass another --checks, or leave it out for as many as there are lanes.",
  });
}

/** First come, first served, except that one which waits for a name holds up only those that want the same. */
export function nextAdmitted<T extends { readonly exclusive: Exclusive }>(
  waiting: readonly T[],
  running: readonly T[],
  limit: number,
): T | undefined {
  if (running.length >= limit || running.some(({ exclusive }) => exclusive === true)) return undefined;
  const taken = new Set(running.flatMap(({ exclusive }) => (exclusive === true ? [] : exclusive)));
  for (const one of waiting) {
    if (one.exclusive === true) return running.length === 0 ? one : undefined;
    if (!one.exclusive.some((name) => taken.has(name))) return one;
    for (const name of one.exclusive) taken.add(name);
  }
  return undefined;
}

/** The suite runs every test, so it takes what any check declares. A check with `compare` measures, so it runs alone. */
export function exclusiveOf(plan: Plan, checks: readonly NamedCheck[]): Exclusive {
  const { checks: declared = {} } = plan.policy;
  const needs = checks.flatMap(({ kind, id, command }): (Exclusive | false | undefined)[] => [
    flakyChecksOf(plan).get(checkKey(command))?.collides,
    ...(kind === "suite"
      ? Object.values(declared).map(({ exclusive }) => exclusive)
      : [declared[id]?.exclusive ?? declared[id]?.compare !== undefined]),
  ]);
  return needs.includes(true) || needs.flatMap((names) => (Array.isArray(names) ? names : []));
}

/** A check that failed beside others is always run again, alone, since dwp chose to run them together. Else `retries` decides. */
export function isRepeatDue({ policy }: Plan, failures: readonly CheckFailure[]): boolean {
  const last = failures.at(-1);
  if (!last) return false;
  return (
    last.hadCompany || failures.length <= (policy.checks?.[last.check.id]?.retries ?? policy.retries ?? 0)
  );
}

/** What follows when checks that had failed pass on the same commit. */
export function afterPassingAgain(failures: readonly CheckFailure[]): Effect[] {
  const first = failures.filter(
    ({ check }, at) => failures.findIndex((one) => one.check.id === check.id) === at,
  );
  return first.flatMap(({ check: { kind, id, task, command }, hadCompany: collides }) => {
    const advice =
      kind === "criterion" ? ". To say so in the plan, give that check the line `exclusive: true`" : "";
    const words = collides
      ? `failed beside other checks and passes alone, so it runs alone from now on${advice}`
      : "is flaky: it failed, and then passed on the same commit";
    return [
      record(checkFlaked.draft({ id, task, check: checkKey(command), collides })),
      say("notice", `${id} ${words}`, task),
    ];
  });
}
