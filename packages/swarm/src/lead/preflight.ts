/* Everything that can be known before the first launch, so that a night's run does not park in its first minute. */

import { type EffectiveAbilities, effectiveAbilities } from "@dwp/abilities";
import { readLink } from "@dwp/authoring/internal";
import { type AgentHost, lanesRefusal, Roster, thisMachine, withOffers } from "@dwp/cluster/internal";
import type { Task } from "@dwp/contract";
import { delegationsOf, isOpen } from "@dwp/delegation";
import { isAncestor } from "@dwp/io/git";
import { sandboxRefusal } from "@dwp/io/process";
import { locatePlan, type Plan, type PlanRef } from "@dwp/ledger";
import { closedRefusal } from "@dwp/ledger/folder";
import { isLeadsRun } from "@dwp/ledger/internal";
import { contractRevisions, landingOf, openTasks } from "@dwp/ledger/queries";
import {
  approvalRefusal,
  depthRefusal,
  envOf,
  executionRefusal,
  grantRefusal,
  isDelegate,
} from "@dwp/ledger/rules";
import { accountNamed, NoAccount, pickAccount } from "@dwp/pool";
import { declaredPool } from "@dwp/runner";
import { accountNotices } from "@dwp/runner/internal";
import { authorize } from "@dwp/scheduler";
import type { Store } from "@dwp/succession/internal";
import { countOf, orThrow, Refusal, unlessRefused } from "@dwp/wire";
import { openRepository } from "@dwp/workspace";
import {
  branchNameRefusal,
  branchOf,
  type CheckoutState,
  lookAtCheckout,
  stateOfBranch,
} from "@dwp/workspace/internal";
import { readPlan } from "../context.ts";
import { childEnv, childOf, missingChildRefusal } from "../effects/child.ts";
import type { RunOptions } from "../options.ts";
import { checksLimitRefusal } from "../rules/check-slots.ts";
import { noticesOf } from "../rules/notices.ts";
import { type Staff, staffOf } from "../rules/staffing.ts";

export interface Preflight {
  readonly plan: Plan;
  readonly abilities: EffectiveAbilities;
  readonly host: AgentHost;
  readonly staff: Staff;
  readonly checkout: CheckoutState;
  /** What will need the person, and what they may not expect. */
  readonly notices: readonly string[];
}

/** Throws one refusal that names every obstacle. It changes nothing. The accounts of a `cluster`'s workers count. */
export async function preflight(ref: PlanRef, options: RunOptions, cluster?: Store): Promise<Preflight> {
  const checked = await checkPlan(ref, options, cluster);
  const notices = [...checked.notices];
  for (const task of openTasks(checked.plan))
    notices.push(...(await childNotices(ref, checked.plan, task, options)));
  return { ...checked, notices };
}

async function checkPlan(ref: PlanRef, options: RunOptions, cluster?: Store): Promise<Preflight> {
  const env = envOf(ref);
  if (isDelegate(env)) throw depthRefusal("lead a plan");
  orThrow(lanesRefusal(options.lanes) ?? checksLimitRefusal(options.checks));
  const plan = readPlan(ref);
  orThrow(closedRefusal(plan) ?? approvalRefusal(plan, "error"));
  const abilities = await effectiveAbilities({ repository: plan.root, env });
  const host = thisMachine(plan, env);
  const survey: AgentHost["survey"] = async (pool) =>
    cluster ? withOffers(await host.survey(pool), cluster) : host.survey(pool);
  const accounts = await new Roster({ ...host, survey }, abilities).accounts(plan);
  const staff = staffOf(plan, accounts, options.account, Date.now());
  const repository = await openRepository(plan.root).catch((error) =>
    error instanceof Refusal ? error : Promise.reject(error),
  );
  const open = openTasks(plan);

  const obstacles = [
    recordsRefusal(plan, abilities),
    grantRefusal(plan, "git_operations"),
    grantRefusal(plan, "gate_command_exec"),
    options.remote === undefined ? undefined : grantRefusal(plan, "network_access"),
    options.account === undefined ? undefined : accountNamed(declaredPool(plan), options.account),
    open.some(({ id }) => !childOf(plan, id)) ? poolRefusal(staff) : undefined,
    ...open.flatMap((task) => [missingChildRefusal(plan, task.id), ...checkRefusals(plan, task)]),
    ...foreignDelegations(plan),
    plan.policy.sandbox ? await sandboxRefusal(env) : undefined,
    repository instanceof Refusal ? repository : await branchNameRefusal(repository, plan.contract.plan),
  ].filter((one) => one instanceof Refusal);
  if (obstacles.length > 0) throw together(obstacles);
  const checkout = await lookAtCheckout(orThrow(repository), unlessRefused(() => readLink(plan.dir))?.file);
  const notices = [
    ...noticesOf(plan, open, staff),
    ...accounts.flatMap(({ account }) => accountNotices(plan, account, env)),
    ...(await unseenWork(plan, checkout)),
  ];
  return { plan, abilities, host, staff, checkout, notices };
}

/** A child's obstacle stops only its own task, and may be gone by that task's turn. */
async function childNotices(
  ref: PlanRef,
  plan: Plan,
  { id }: Task,
  { name, self }: RunOptions,
): Promise<string[]> {
  const child = childOf(plan, id);
  if (!child) return [];
  const env = childEnv(envOf(ref));
  try {
    const { notices } = await checkPlan({ dir: locatePlan(child.plan, child.cwd, env), env }, { name, self });
    return notices.map((notice) => `in the child plan of ${id}, ${notice}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [`the child plan of ${id} could not run now: ${error.message}\nIn ${child.cwd}: ${error.next}`];
  }
}

/** A run works from commits, so the person must hear of whatever they have that it will not see. */
async function unseenWork(plan: Plan, { head, isClean }: CheckoutState): Promise<string[]> {
  const { branch, head: tip, commit = tip } = await stateOfBranch({ top: plan.root }, branchOf(plan));
  if (!tip)
    return isClean
      ? []
      : [`the run starts from HEAD (${head.slice(0, 12)}), without your uncommitted changes`];
  const landing = landingOf(plan);
  const isSeen =
    (landing?.kind === "failed" && landing.commit === head) ||
    (await isAncestor(plan.root, head, tip)) ||
    (await isAncestor(plan.root, head, commit ?? tip));
  if (!isSeen)
    return [`the run resumes on ${branch}, without your newer commits unless you merge them there`];
  return isClean ? [] : [`the run resumes on ${branch}, without your uncommitted changes`];
}

function recordsRefusal(plan: Plan, { abilities }: EffectiveAbilities): Refusal | undefined {
  const proposal = { type: "select", task: plan.contract.tasks[0]?.id ?? "" };
  const verdict = authorize(plan, proposal, { abilities, revisions: contractRevisions(plan.dir) });
  if (verdict.decision !== "refuse" || verdict.rule !== "record-invalid") return undefined;
  return new Refusal({
    code: "record_invalid",
    message: `The journal is unsound: ${verdict.reason}.`,
    next: verdict.next,
  });
}

/** A pool that is only spent or busy is the loop's to wait for, or to park on. */
function poolRefusal({ accounts }: Staff): Refusal | undefined {
  const pick = pickAccount(accounts);
  return pick instanceof NoAccount && ["no_account", "accounts_unavailable"].includes(pick.code)
    ? pick
    : undefined;
}

function checkRefusals(plan: Plan, task: Task): Refusal[] {
  return task.gate_intent
    .flatMap(({ criterion }) => executionRefusal(plan, { task, criterion }) ?? [])
    .filter(({ code }) => code === "command_not_allowed");
}

function foreignDelegations(plan: Plan): Refusal[] {
  return delegationsOf(plan)
    .filter((one) => isOpen(one) && !isLeadsRun(one.id))
    .map(
      ({ id, task }) =>
        new Refusal({
          code: "delegation_open",
          message: `The delegation ${id} of ${task} was launched by hand, and is still open.`,
          next: "Collect or cancel it: dwp delegate list",
        }),
    );
}

function together(obstacles: readonly Refusal[]): Refusal {
  const distinct = [...new Map(obstacles.map((one) => [one.message, one])).values()];
  const [first] = distinct as [Refusal];
  if (distinct.length === 1) return first;
  const lines = distinct.map(({ message, next }) => `\n  - ${message}\n    ${next}`);
  return new Refusal({
    code: first.code,
    message: `${countOf(distinct.length, "thing")} stand in the way of a run:${lines.join("")}`,
    next: "Fix them, and check with: dwp run --dry-run",
  });
}
