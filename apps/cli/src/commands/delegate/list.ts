import { type Delegation, delegationsOf, openWithDelegations } from "@dwp/delegation";
import { readRun, type Standing, standingOf } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { keptPath } from "@dwp/runner/internal";
import { orThrow } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { planRef, READ_OPTIONS, stepForPlan, warnOfDamage } from "../shared/plan.ts";
import { columns } from "../shared/style.ts";

interface Row {
  readonly delegation_id: string;
  readonly task: string;
  readonly account: string | null;
  readonly mode: string;
  readonly state: Delegation["state"];
  /** Of an open delegation whose agent dwp started. */
  readonly agent: Standing | null;
  readonly worktree: string | null;
  readonly merge: string | null;
}

const AGENT_NOTES: Readonly<Record<Standing, string>> = {
  running: "running",
  orphaned: "running, but its dwp has died",
  lost: "its agent and its dwp are gone",
  ended: "ended, not yet collected",
};

export const list = defineCommand({
  summary: "Show each delegation, its agent and its work",
  options: { task: { value: "TASK", help: "only this task's" }, ...READ_OPTIONS },
  async run(options, session) {
    const plan = openWithDelegations(planRef(options, session));
    warnOfDamage(plan, session);
    const task = options.task === undefined ? undefined : orThrow(findTask(plan, options.task)).id;
    const rows = delegationsOf(plan)
      .filter((one) => one.task === (task ?? one.task))
      .map((one) => rowOf(plan, one));
    const table = columns([
      ["ID", "TASK", "ACCOUNT", "MODE", "STATE", "NOTES"],
      ...rows.map((row) => [
        row.delegation_id,
        row.task,
        row.account ?? "",
        row.mode.replace("_", " "),
        row.state,
        noteOf(row),
      ]),
    ]);
    const next = nextOf(plan, rows);
    const lines = [
      rows.length > 0 ? table : "Nothing has been delegated.",
      next && `Next: ${stepForPlan(next, plan.dir, session)}`,
    ];
    return { json: { delegations: rows }, text: lines.filter(Boolean).join("\n") };
  },
});

function rowOf(plan: Plan, { id, task, state, launch, merge }: Delegation): Row {
  const run = readRun(plan, id);
  return {
    delegation_id: id,
    task,
    account: run?.account ?? launch?.profile ?? null,
    mode: run?.mode ?? (launch?.worktree === null ? "read_only" : "worktree"),
    state,
    agent: run && state === "launched" ? standingOf(run) : null,
    worktree: (run ? keptPath(run) : launch?.worktree) ?? null,
    merge: merge ?? null,
  };
}

function noteOf({ agent, merge, worktree }: Row): string {
  if (agent) return AGENT_NOTES[agent];
  return merge ? `merged as ${merge.slice(0, 12)}` : (worktree ?? "");
}

function nextOf(plan: Plan, rows: readonly Row[]): string | undefined {
  if (rows.length === 0) return "dwp delegate run --task TASK";
  const unmerged = rows.findLast(
    ({ delegation_id: id, state, merge }) => state === "completed" && !merge && keptPath(readRun(plan, id)),
  );
  if (unmerged) return `dwp delegate integrate ${unmerged.delegation_id}`;
  const open = rows.find(({ agent }) => agent);
  return open && `dwp delegate wait ${open.delegation_id}`;
}
