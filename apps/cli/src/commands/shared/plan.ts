import { resolve } from "node:path";
import { describeBadLine } from "@dwp/journal";
import type { Plan, PlanRef } from "@dwp/ledger";
import { locatePlanAndRoot } from "@dwp/ledger/folder";
import { callerName } from "@dwp/succession";
import type { OptionValues, Session } from "../../shell/command.ts";
import { withSelfOnPath } from "./self.ts";

export { stepForPlan } from "@dwp/ledger/internal";

export const READ_OPTIONS = {
  plan: {
    value: "PLAN",
    help: "a plan's folder, number or slug, or REPO/ID; default: the only plan, or the only unfinished one",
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
  const { dir, root } = locatePlanAndRoot(plan, { cwd, env });
  return {
    dir,
    root: repo === undefined ? root : resolve(cwd, repo),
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
