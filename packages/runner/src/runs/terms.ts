/* What a plan allows one run, and holds it to. */

import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isGranted } from "@dwp/contract";
import { delegationFold, delegationsOf, isOpen } from "@dwp/delegation";
import { booksOf, outcomeOf, type Run, readFact, readRun } from "@dwp/delegation/internal";
import { listDir } from "@dwp/io";
import { type Sandbox, sandboxAround } from "@dwp/io/process";
import { openPlan, type Plan } from "@dwp/ledger";
import { KEPT_RUNS_DIR } from "@dwp/ledger/internal";
import { confinementOf } from "@dwp/ledger/rules";
import type { AgentRunOptions, Allowance, Conversation } from "@dwp/pool";
import { commandsOfPlan } from "@dwp/pool/internal";
import { resourceFold } from "@dwp/resources";
import { roomFor } from "@dwp/resources/internal";
import { dirOf } from "@dwp/workspace/internal";

const DEFAULT_IDLE_SECONDS = 15 * 60;

export function termsOfRun(
  plan: Plan,
  run: Run,
  env: NodeJS.ProcessEnv,
  extraDirs: readonly string[] = [],
): Omit<AgentRunOptions, "brief" | "cwd"> {
  const readOnly = run.mode === "read_only";
  return {
    env,
    readOnly,
    role: run.role,
    commandClasses: commandsOfPlan(plan.contract),
    extraDirs,
    network: isGranted(plan.contract, "network_access"),
    // Many programs print nothing until they end.
    idleSeconds: plan.policy.idle ?? (run.kind === "command" ? undefined : DEFAULT_IDLE_SECONDS),
    allowance: run.limits ? (): Allowance => allowanceOf(plan, run) : undefined,
    conversation: conversationBefore(plan, run),
    sandbox: sandboxOf(plan, run, env, extraDirs),
  };
}

/** From the journal as it is now, and from what the plan's other agents have used so far. */
function allowanceOf({ dir }: Plan, { id, limits = [], verification }: Run): Allowance {
  const plan = openPlan({ dir }, { folds: [delegationFold, resourceFold] });
  const running = delegationsOf(plan).flatMap((one) => {
    const used = isOpen(one) ? readRun(plan, one.id) : undefined;
    const { cost_usd, tokens } = (used && readFact(used, "usage")) ?? {};
    return used ? [[one.id, { usd: cost_usd, tokens: tokens?.total }] as const] : [];
  });
  return roomFor(booksOf(plan), { id, limits, mayUseReserve: verification }, new Map(running));
}

function conversationBefore(plan: Plan, { resumes }: Run): Conversation | undefined {
  const earlier = resumes === undefined ? undefined : readRun(plan, resumes);
  const conversation = earlier && outcomeOf(earlier)?.conversation;
  return conversation && { id: conversation.id, tokens: conversation.tokens, costUsd: conversation.cost_usd };
}

function sandboxOf(
  plan: Plan,
  run: Run,
  env: NodeJS.ProcessEnv,
  extraDirs: readonly string[],
): Sandbox | undefined {
  const confinement = confinementOf(plan);
  if (!confinement) return undefined;
  if (run.mode === "read_only") return { ...confinement, writable: [] };
  const around = sandboxAround(run.cwd, env, confinement);
  const sandbox = { ...around, writable: [...around.writable, ...extraDirs] };
  if (!confinement.hidden || !run.worktree) return sandbox;
  // Hidden tests also show in the kept results of checks, and in the other workspaces, where checks run.
  const own = dirOf(run.worktree.path);
  const hidden = [...confinement.hidden, join(plan.dir, KEPT_RUNS_DIR), dirname(own)];
  // Only a folder that exists can be hidden, and these may be filled while the agent works.
  for (const dir of hidden) mkdirSync(dir, { recursive: true });
  // What is writable shows anyway, and to name it here would make it read-only.
  const visible = listDir(own)
    .map((name) => join(own, name))
    .filter((path) => !sandbox.writable.some((dir) => `${dir}/`.startsWith(`${path}/`)));
  return { ...sandbox, hidden, visible };
}
