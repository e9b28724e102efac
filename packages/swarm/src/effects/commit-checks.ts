/* Runs of checks that are no task's gate. Their results are remembered, so that none runs twice on one commit. */
import { randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { EventDraft } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { interrupted, runCheck, withStagedLog } from "@dwp/ledger/internal";
import { type NamedCheck, runKeyOf, settingsOf } from "@dwp/outcomes/internal";
import type { Workspace } from "@dwp/workspace";
import { noteOf } from "@dwp/workspace/internal";
import { type CommitRun, type Lead, write } from "../context.ts";
import { exclusiveOf, isRepeatDue } from "../rules/check-slots.ts";
import type { CheckFailure } from "../rules/effects.ts";
import { refIn } from "./check-workspaces.ts";
import { checkOutFor } from "./lanes.ts";

export const logsOf = ({ shelf }: Lead): string => join(shelf.dir, "logs");

/**
 * Runs the checks in order, in one workspace. A known result is used instead, unless a later check has to run, which may
 * need what the earlier one builds. A repeat runs alone, on fresh files, and replaces what was known.
 */
export function runOnCommit(
  lead: Lead,
  plan: Plan,
  { commit, checks, isRepeat }: { commit: string; checks: readonly NamedCheck[]; isRepeat?: boolean },
): Promise<CommitRun[]> {
  const { runs } = lead;
  const keys = checks.map((check) => keysOf(lead, plan, commit, check).own);
  if (isRepeat) for (const key of keys) runs.delete(key);
  const count = keys.findLastIndex((key) => !runs.has(key)) + 1;
  if (count > 0) {
    const running = runInOrder(lead, plan, commit, checks.slice(0, count), isRepeat);
    for (const [at, key] of keys.entries()) {
      if (runs.has(key)) continue;
      const run = running.then((results) => results[at] as CommitRun);
      runs.set(key, run);
      run.then(
        (result) => remember(lead, plan, commit, checks[at] as NamedCheck, result),
        () => runs.delete(key),
      );
    }
  }
  return Promise.all(keys.map((key) => runs.get(key) as Promise<CommitRun>));
}

/**
 * Once a check has been seen to fail it may pass silently, which changes its key. So a result is kept under both keys,
 * unless silence is why it failed.
 */
export function remember(lead: Lead, plan: Plan, commit: string, check: NamedCheck, run: CommitRun): void {
  const { own, silent } = keysOf(lead, plan, commit, check);
  for (const key of run.objection === "silent" ? [own] : [own, silent])
    lead.runs.set(key, Promise.resolve(run));
}

function keysOf(
  { ref }: Lead,
  plan: Plan,
  commit: string,
  check: NamedCheck,
): { own: string; silent: string } {
  const settings = settingsOf({ ...ref, env: {} }, plan, check);
  const keyOf = (silent: boolean): string => `${commit} ${runKeyOf({ ...settings, silent })}`;
  return { own: keyOf(settings.silent), silent: keyOf(true) };
}

async function runInOrder(
  lead: Lead,
  plan: Plan,
  commit: string,
  checks: readonly NamedCheck[],
  isRepeat = false,
): Promise<CommitRun[]> {
  const request = { exclusive: isRepeat || exclusiveOf(plan, checks), signal: lead.signal };
  const owner = randomUUID();
  const { result, hadCompany } = await lead.slots.use(request, async () => {
    try {
      const workspace = await workspaceWith(lead, plan, { owner, commit, isRepeat });
      const runs: Omit<CommitRun, "hadCompany">[] = [];
      for (const check of checks) runs.push(await runOne(lead, plan, workspace, check, commit));
      return runs;
    } finally {
      lead.workspaces.release(owner);
    }
  });
  return result.map((run) => ({ ...run, hadCompany }));
}

/** Checks of one commit follow each other in a workspace as they would in a checkout, with no reset in between. */
async function workspaceWith(
  lead: Lead,
  plan: Plan,
  { owner, commit, isRepeat }: { owner: string; commit: string; isRepeat: boolean },
): Promise<Workspace> {
  const workspace = lead.workspaces.claim("check", owner);
  const stamp = (): string => `${workspace.dir} ${noteOf(workspace)?.ready_at} ${commit} ${plan.contractId}`;
  if (!isRepeat && lead.checkouts.has(stamp())) return workspace;
  const { setupFailure } = await checkOutFor(lead, plan, "check", { owner, commit });
  if (setupFailure) throw setupFailure;
  lead.checkouts.add(stamp());
  return workspace;
}

async function runOne(
  lead: Lead,
  plan: Plan,
  workspace: Workspace,
  check: NamedCheck,
  commit: string,
): Promise<Omit<CommitRun, "hadCompany">> {
  const settings = settingsOf(refIn(lead, workspace), plan, check);
  // Until the first task starts, the plan's base is this very commit.
  const env = { ...settings.env, DWP_BASE: settings.env.DWP_BASE ?? commit };
  const logPath = join(logsOf(lead), `${randomUUID()}.log`);
  mkdirSync(logsOf(lead), { recursive: true });
  const result = await runCheck({ ...settings, env, cwd: workspace.cwd, logPath, signal: lead.signal });
  if (result.aborted) throw interrupted();
  return { ...result, logPath };
}

/** Runs the checks, and repeats them while one that `isBlamed` has a repeat left. `flaked` are the failures that went away. */
export async function runUntilSettled(
  lead: Lead,
  plan: Plan,
  { commit, checks }: { commit: string; checks: readonly NamedCheck[] },
  isBlamed: (run: CommitRun, check: NamedCheck) => boolean = ({ exitCode }) => exitCode !== 0,
): Promise<{ runs: CommitRun[]; flaked: CheckFailure[] }> {
  const failures: CheckFailure[] = [];
  for (;;) {
    const runs = await runOnCommit(lead, plan, { commit, checks, isRepeat: failures.length > 0 });
    const failed = checks.filter((check, at) => isBlamed(runs[at] as CommitRun, check));
    if (failed[0]) failures.push({ check: failed[0], hadCompany: runs.some((run) => run.hadCompany) });
    if (!failed[0] || !isRepeatDue(plan, failures))
      return { runs, flaked: failures.filter(({ check }) => !failed.includes(check)) };
  }
}

/** Keeps a run's log with the plan's records, beside the event that cites it. Gives its plan-relative path. */
export function recordWithLog(
  lead: Lead,
  plan: Plan,
  { run, folder, name }: { run: CommitRun; folder: string; name: string },
  eventWith: (log: string) => EventDraft<"observation">,
): Promise<string> {
  return withStagedLog(plan, folder, (staged) => {
    copyFileSync(run.logPath, staged.path);
    const mark = { log: staged.digest() };
    return write(lead.ref, ({ plan: now, append }) => {
      const log = staged.keep(now.history.nextSeq, name);
      append({ ...eventWith(log), evidence_path: log, mark });
      return log;
    });
  });
}
