import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type HeldLock, isDirectory, withPlanLock } from "@dwp/io";
import { describeBadLine, type History } from "@dwp/journal";
import { assertMayAct, callerName } from "@dwp/succession";
import { countOf, Refusal } from "@dwp/wire";
import type { PlanRef } from "../plans/open.ts";

/**
 * Who may run a verb. `lead`: the plan's lead, if it has one. `person`: anyone but a delegate.
 * `anyone`: it writes only derived files.
 */
export type Access = "lead" | "person" | "anyone";

export function envOf(ref: PlanRef): NodeJS.ProcessEnv {
  return ref.env ?? process.env;
}

/** An agent that dwp started, or anything that such an agent runs. */
export function isDelegate(env: NodeJS.ProcessEnv): boolean {
  return Number(env.DWP_DEPTH) >= 1;
}

export function depthRefusal(action: string): Refusal {
  return new Refusal({
    kind: "denied",
    code: "depth_exceeded",
    message: `A delegate (DWP_DEPTH is 1 or more) may not ${action}.`,
    next: "Finish your task and report back: the lead keeps the records. To ask for something, use `dwp escalate`.",
  });
}

export async function assertAccess(ref: PlanRef, access: Access): Promise<void> {
  const env = envOf(ref);
  if (access === "person" && isDelegate(env)) throw depthRefusal("act for a person");
  if (access !== "lead") return;
  if (isDelegate(env) && isDelegatingPlan(ref.dir, env.DWP_PLAN))
    throw depthRefusal("write the journal of the plan that sent it");
  await assertMayAct(resolve(ref.dir), ref.caller ?? { name: callerName(undefined, env) }, env);
}

/** Holds the plan lock, waiting for it as the caller asked. */
export function withLockOf<T>(ref: PlanRef, body: (lock: HeldLock) => T | Promise<T>): Promise<T> {
  const { dir, waitSeconds, force, warn } = ref;
  return withPlanLock(resolve(dir), { waitSeconds, force, onRecovered: warn }, body);
}

export function assertUndamaged({ badLines }: History): void {
  if (!badLines[0]) return;
  const others =
    badLines.length > 1
      ? ` So ${badLines.length > 2 ? "are" : "is"} ${countOf(badLines.length - 1, "other line")}.`
      : "";
  throw new Refusal({
    code: "journal_damaged",
    message: `${describeBadLine(badLines[0])}.${others} Nothing was written or deleted.`,
    next: "Restore the line, or move it aside with `dwp ledger repair`.",
  });
}

function isDelegatingPlan(dir: string, named: string | undefined): boolean {
  if (!named) return false;
  return isDirectory(named)
    ? realpathSync(named) === realpathSync(dir)
    : basename(named) === basename(resolve(dir));
}
