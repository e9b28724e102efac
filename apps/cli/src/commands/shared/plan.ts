import { basename, dirname, resolve } from "node:path";
import { findRepositoryRoot } from "@dwp/io";
import { describeBadLine } from "@dwp/journal/internal";
import { locatePlan, type Plan, type PlanRef, plansDirOf } from "@dwp/ledger";
import { callerName } from "@dwp/succession/internal";
import { unlessRefused, withPlanFlag } from "@dwp/wire/internal";
import type { OptionValues, Session } from "../../shell/command.ts";
import { withSelfOnPath } from "./self.ts";

export const READ_OPTIONS = {
  plan: {
    value: "PLAN",
    help: "a plan's folder, number or slug; default: the only plan, or the only unfinished one",
  },
} as const;

export const PANE_OPTION = {
  pane: { value: "NAME", help: "who is calling; default: DWP_PANE, then HERDR_PANE_ID" },
} as const;

export const WRITE_OPTIONS = {
  ...READ_OPTIONS,
  wait: { value: "SECONDS", number: "decimal", help: "how long to queue for the plan's lock; default: 30" },
  force: { help: "take the lock even from a live holder" },
  ...PANE_OPTION,
} as const;

export const REPO_OPTION = {
  repo: { value: "DIR", help: "the repository, when the plan lies outside it, as an export does" },
} as const;

type PlanFlags = Partial<OptionValues<typeof WRITE_OPTIONS & typeof REPO_OPTION>>;

export function planRef({ plan, repo, wait, force, pane }: PlanFlags, { cwd, env, warn }: Session): PlanRef {
  const dir = locatePlan(plan, cwd, env);
  // A plan's path gives its repository only below a `.dwp`.
  const isRelocated = !dirname(dir).endsWith("/.dwp/plans") && dirname(dir) === plansDirOf(cwd, env);
  const implied = isRelocated ? findRepositoryRoot(cwd) : undefined;
  return {
    dir,
    root: repo === undefined ? implied : resolve(cwd, repo),
    env: withSelfOnPath(env),
    caller: { name: callerName(pane, env) },
    waitSeconds: wait,
    force,
    warn,
  };
}

/** Readers answer from the sound lines, and say which ones they could not read. */
export function warnOfDamage({ history }: Plan, session: Session): void {
  for (const line of history.badLines.slice(0, 10))
    session.warn(`${describeBadLine(line)}. Next: dwp ledger repair`);
}

/** A next step that reaches the plan in `dir`, also where another plan, or none, is the default. */
export function stepForPlan(step: string, dir: string, session: Session): string {
  return withPlanFlag(step, selectorOf(dir, session));
}

/** What `--plan` has to say for the plan in `dir`; nothing for the default plan. */
export function selectorOf(dir: string, { cwd, env }: Session): string | undefined {
  if (unlessRefused(() => locatePlan(undefined, cwd, env)) === dir) return undefined;
  return dirname(dir) === plansDirOf(cwd, env) ? basename(dir) : dir;
}
