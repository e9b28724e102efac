/* A task that stands for a plan in another repository. That plan has a lead of its own, and the parent only waits. */
import { resolve } from "node:path";
import { DEFAULT_LANES } from "@dwp/cluster/internal";
import { isDirectory, redactSecrets } from "@dwp/io";
import { captureProcess } from "@dwp/io/process";
import type { Plan } from "@dwp/ledger";
import { cut, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { type Lead, readPlan } from "../context.ts";
import type { EffectOf, Sequel } from "../rules/effects.ts";

interface Child {
  readonly cwd: string;
  readonly plan: string;
}

export function childOf({ root, policy }: Plan, task: string): Child | undefined {
  const child = policy.tasks?.[task]?.child;
  return child && { cwd: resolve(root, child.repo), plan: child.plan };
}

export function missingChildRefusal(plan: Plan, task: string): Refusal | undefined {
  const child = childOf(plan, task);
  if (!child || isDirectory(child.cwd)) return undefined;
  return new Refusal({
    code: "child_not_found",
    message: `${task} stands for a plan in ${child.cwd}, and there is no such folder.`,
    next: "Clone that repository there.",
  });
}

/** A child plan's lead is nobody's delegate, and has a name of its own. */
export function childEnv(parent: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { DWP_PLAN: _plan, DWP_TASK: _task, DWP_DEPTH: _depth, DWP_PANE: _pane, ...env } = parent;
  return env;
}

export async function runChild(lead: Lead, { task }: EffectOf<"run_child">): Promise<Sequel> {
  const child = childOf(readPlan(lead.ref), task.id) as Child;
  const { self, lanes = DEFAULT_LANES, checks = lanes, horizonSeconds = 0, stay } = lead.options;
  const flags = [
    `--plan=${child.plan}`,
    `--lanes=${lanes}`,
    `--checks=${checks}`,
    `--horizon=${horizonSeconds}`,
    ...(stay ? ["--stay"] : []),
  ];
  const env = childEnv(lead.ref.env);
  lead.say("launch", `runs the child plan ${child.plan} in ${child.cwd}`, task.id);
  const { exitCode, aborted, stdout, stderr } = await captureProcess({
    command: [...self, "run", ...flags],
    ...{ cwd: child.cwd, env, signal: lead.signal, diesWithUs: true },
  });
  if (aborted) return undefined;
  if (exitCode === 0) return { kind: "child_ended", task };

  const said = cut(redactSecrets(stdout.trim() || stderr.trim().split("\n").slice(-5).join("\n"), env), 4000);
  const failure = `The child plan ${child.plan} is not finished. In ${shellWord(child.cwd)}, dwp run said:\n${said}`;
  return { kind: "child_ended", task, failure };
}
