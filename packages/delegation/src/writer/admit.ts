import { randomBytes } from "node:crypto";
import { type EffectiveAbilities, effectiveAbilities } from "@dwp/abilities";
import type { Abilities } from "@dwp/config";
import type { EventDraft } from "@dwp/journal";
import type { Plan, PlanRef } from "@dwp/ledger";
import { openForWork, snapshotFold, type Transaction, transact, writeSnapshot } from "@dwp/ledger/internal";
import { findTask } from "@dwp/ledger/queries";
import { depthRefusal, envOf, isDelegate } from "@dwp/ledger/rules";
import { admitDispatch, type Books, holdOf, resourceFold } from "@dwp/resources";
import { exhaustionsDue } from "@dwp/resources/internal";
import { instantOf, Refusal } from "@dwp/wire";
import { delegationFold } from "../records.ts";
import { launchRefusal, type Proposal } from "./conditions.ts";

const FOLDS = [delegationFold, resourceFold, snapshotFold];

export function newDelegationId(): string {
  return `d${instantOf(Date.now()).replace(/[-:Z]/g, "")}${randomBytes(3).toString("hex")}`;
}

export function transactDelegation<T>(
  ref: PlanRef,
  body: (transaction: Transaction) => T | Promise<T>,
): Promise<T> {
  return transact(ref, { folds: FOLDS }, body);
}

/** Opens a plan for a launch, refusing now what its write would be refused for. */
export function openForLaunch(ref: PlanRef): Promise<Plan> {
  return openForWork(ref, FOLDS);
}

/** Runs the addons' detection, so it is called before the lock is taken. */
export async function detectAbilities(
  ref: PlanRef,
  { root }: Plan,
  declared?: Partial<Abilities>,
): Promise<EffectiveAbilities> {
  const found = await effectiveAbilities({ repository: root, declared, env: envOf(ref) });
  for (const warning of found.warnings) ref.warn?.(warning);
  return found;
}

/** Records and throws the first reason to refuse a launch. Otherwise gives the reservation to append with it. */
export function admit(
  ref: PlanRef,
  transaction: Transaction,
  proposal: Proposal,
  abilities: EffectiveAbilities,
): readonly EventDraft[] {
  const { plan } = transaction;
  const { id, task, verification } = proposal;
  const refusal = isDelegate(envOf(ref))
    ? depthRefusal("delegate")
    : launchRefusal(plan, proposal, abilities);
  if (refusal) throw recordRefusal(transaction, task, refusal);

  const budget = { ...booksOf(plan), abilities: abilities.abilities };
  const admission = admitDispatch(budget, {
    kind: "launch",
    task,
    id,
    verification,
    now: instantOf(Date.now()),
  });
  if (admission instanceof Refusal) {
    const recorded = recordRefusal(transaction, task, admission);
    appendToBooks(transaction, exhaustionsDue(budget));
    throw recorded;
  }
  for (const warning of admission.warnings) ref.warn?.(warning);
  return admission.drafts;
}

/** A refused delegation, which is on record. */
export class DelegationRefused extends Refusal {}

export function recordRefusal({ refuse }: Transaction, task: string, refusal: Refusal): Refusal {
  const { code, message, next } = refuse({ subject: `delegate ${task}`, stage: "dispatch" }, refusal);
  return new DelegationRefused({ kind: "denied", code, next, message: `delegation refused: ${message}` });
}

/** The task's full id where the name is short for one. An unknown name is kept, to be refused on record. */
export function taskIdOf(plan: Plan, name: string): string {
  const task = findTask(plan, name);
  return task instanceof Refusal ? name : task.id;
}

export function booksOf({ contract, history }: Plan): Books {
  return { contract, state: history.stateOf(resourceFold) };
}

/** The standard has an exhausted budget leave a snapshot. */
export function appendToBooks({ plan, append }: Transaction, drafts: readonly EventDraft[]): void {
  for (const draft of drafts) append(draft);
  if (drafts.length > 0 && holdOf(booksOf(plan))) writeSnapshot(plan);
}
