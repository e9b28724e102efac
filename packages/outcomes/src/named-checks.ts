/* A plan's checks as values, which can be run in any checkout. */
import type { Task } from "@dwp/contract";
import type { Plan, PlanRef } from "@dwp/ledger";
import { type CheckSettings, checkSettings, invariantSettings } from "@dwp/ledger/internal";
import { declaredCheck } from "@dwp/ledger/queries";

/** A whole suite takes longer than one task's check, and has no line of its own on which to say so. */
const SUITE_TIMEOUT_SECONDS = 3600;

export interface NamedCheck {
  readonly kind: "criterion" | "invariant" | "suite";
  /** Of the criterion or the invariant. A command of the suite is `suite`. */
  readonly id: string;
  readonly task?: string;
  readonly command: string;
}

export function checkOf(task: Task, criterion: string): NamedCheck {
  return { kind: "criterion", id: criterion, task: task.id, command: declaredCheck(task, criterion) ?? "" };
}

export function suiteOf({ policy }: Plan): NamedCheck[] {
  return (policy.suite ?? []).map((command) => ({ kind: "suite", id: "suite", command }));
}

export function settingsOf(ref: PlanRef, plan: Plan, { kind, id, command }: NamedCheck): CheckSettings {
  if (kind === "criterion") return checkSettings(ref, plan, { criterion: id, check: command });
  const settings = invariantSettings(ref, plan, command);
  return kind === "suite" ? { ...settings, timeoutSeconds: SUITE_TIMEOUT_SECONDS } : settings;
}

/** Equal for checks that give the same result on the same files. */
export function runKeyOf(settings: CheckSettings): string {
  const entries = Object.entries({ ...settings, env: undefined, timeoutSeconds: undefined });
  return JSON.stringify(Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
}
