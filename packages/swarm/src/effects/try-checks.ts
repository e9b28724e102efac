import type { Task } from "@dwp/contract";
import type { Plan } from "@dwp/ledger";
import {
  checkKey,
  checkSettings,
  checkTried,
  interrupted,
  runCheck,
  withStagedLog,
} from "@dwp/ledger/internal";
import { declaredCheck, isRealFailure } from "@dwp/ledger/queries";
import { executionRefusal } from "@dwp/ledger/rules";
import type { Workspace } from "@dwp/workspace";
import { noteOf } from "@dwp/workspace/internal";
import { type Lead, readPlan, write } from "../context.ts";
import type { EffectOf } from "../rules/effects.ts";
import { refIn } from "./gates.ts";
import { checkOutFor } from "./lanes.ts";

/** Runs each of a task's checks before any work, since one that has never failed may be one that cannot. */
export async function tryChecks(lead: Lead, { task, inLane }: EffectOf<"try_checks">): Promise<void> {
  const plan = readPlan(lead.ref);
  const owner = task.id;
  const criteria = [...new Set(task.gate_intent.map((intent) => intent.criterion))].filter(
    (criterion) => !executionRefusal(plan, { task, criterion }),
  );
  if (criteria.length === 0) return;
  const workspace = inLane
    ? lead.workspaces.claim("lane", owner)
    : (await checkOutFor(lead, plan, "check", { owner, commit: lead.tip })).workspace;
  for (const criterion of criteria) {
    const exitCode = await tryCheck(lead, plan, { task, criterion }, workspace);
    const finding = isRealFailure(exitCode)
      ? "fails before the work, as it should"
      : `${exitCode === 0 ? "passes" : `exits ${exitCode}`} before the work, so it is unproven`;
    lead.say("check", `${criterion} ${finding}`, owner);
  }
  // What the checks left would otherwise count as the agent's work.
  if (inLane) await checkOutFor(lead, plan, "lane", { owner, commit: noteOf(workspace)?.work ?? lead.tip });
}

function tryCheck(
  lead: Lead,
  plan: Plan,
  { task, criterion }: { task: Task; criterion: string },
  workspace: Workspace,
): Promise<number> {
  const check = declaredCheck(task, criterion) as string;
  const settings = checkSettings(refIn(lead, workspace), plan, { criterion, check });
  return withStagedLog(plan, task.id, async (staged) => {
    const { exitCode, aborted } = await runCheck({
      ...settings,
      cwd: workspace.cwd,
      logPath: staged.path,
      signal: lead.signal,
    });
    if (aborted) throw interrupted();
    const mark = { log: staged.digest() };
    await write(lead.ref, ({ plan: now, append }) => {
      const log = staged.keep(now.history.nextSeq, `before-${criterion}`);
      const facts = {
        task: task.id,
        criterion,
        check: checkKey(check),
        failed: isRealFailure(exitCode),
        log,
      };
      append({ ...checkTried.draft(facts), evidence_path: log, mark });
    });
    return exitCode;
  });
}
