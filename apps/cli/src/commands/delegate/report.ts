import { join } from "node:path";
import type { PlanRef } from "@dwp/ledger";
import type { Finished } from "@dwp/runner/internal";
import type { Outcome, Session } from "../../shell/command.ts";
import { stepForPlan } from "../shared/plan.ts";

const SHOWN_LINES = 40;

export function inPlaceHint(task: string): string {
  return `This blocks nothing: the task can be done in place, with dwp start ${task} and dwp done ${task}`;
}

/** How a run ended, and the next command. */
export function reportOf(finished: Finished, { dir }: PlanRef, session: Session): Outcome {
  const { run, state, outcome, reason, worktree } = finished;
  const { status, text, tokens = null, cost_usd = null, resets_at = null } = outcome;
  const usage = [tokens && `${tokens.total} tokens`, cost_usd !== null && `$${cost_usd.toFixed(4)}`].filter(
    Boolean,
  );
  const next = stepForPlan(nextOf(finished), dir, session);
  const lines = [
    ...quoted(text),
    `${state === "failed" ? "FAILED" : "OK"}: delegation ${run.id} ${state} (${[run.task, run.account, ...usage].join(", ")})`,
    ...(reason ? [`  ${reason.replaceAll("\n", "\n  ")}`] : []),
    ...(finished.refused ? [`  ${run.account} ${finished.refused}`] : []),
    ...(resets_at
      ? [
          `  ${run.account} ${outcome.ending === "throttled" ? "is throttled" : "hit its usage limit"} and rests until ${resets_at}`,
        ]
      : []),
    `  records: ${run.dir}`,
    ...(worktree ? [`  worktree: ${worktree}`] : []),
    ...(state === "completed" ? [] : [stepForPlan(inPlaceHint(run.task), dir, session)]),
    `Next: ${next}`,
  ];
  return {
    text: lines.join("\n"),
    json: {
      delegation_id: run.id,
      task: run.task,
      account: run.account,
      state,
      status,
      ending: outcome.ending ?? null,
      refused: outcome.refused ?? [],
      reason: reason ?? null,
      text,
      tokens,
      cost_usd,
      resets_at,
      worktree: worktree ?? null,
      result: join(run.dir, "outcome.json"),
      next,
    },
    exitCode: state === "completed" ? 0 : 1,
  };
}

function nextOf({ run: { id, task, mode }, state, worktree }: Finished): string {
  const done = `dwp done ${task}`;
  const merge = `dwp delegate integrate ${id}`;
  if (state === "completed") return worktree ? `${merge}, then ${done}` : done;
  const again = `dwp delegate run --task ${task}${mode === "read_only" ? " --read-only" : ""}`;
  return worktree ? `${merge} takes what it left; ${again} tries again` : again;
}

/** The bar keeps an agent's words from passing for ours. */
function quoted(text: string): string[] {
  const lines = text === "" ? [] : text.split("\n").map((line) => `| ${line}`);
  if (lines.length <= SHOWN_LINES) return lines;
  return [`(${lines.length - SHOWN_LINES} earlier lines are in outcome.json)`, ...lines.slice(-SHOWN_LINES)];
}
