/* When work may be handed to an agent. The standard's conditions come first, in its order and with its words. */

import { resolve } from "node:path";
import type { EffectiveAbilities } from "@dwp/abilities";
import { generationOf, isGranted, type Task } from "@dwp/contract";
import { surfacesOverlap } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { findTask, hasStarted, isTaskDone } from "@dwp/ledger/queries";
import { AMEND_HINT, approvalRefusal } from "@dwp/ledger/rules";
import { denied, Refusal, type RefusalCode } from "@dwp/wire";
import { type Delegation, delegationNamed, delegationsOf, isOpen, isWriter } from "../records.ts";
import type { Mode } from "../run-folder/files.ts";
import { addonRefusal } from "./addon.ts";

export interface Proposal {
  readonly id: string;
  readonly task: string;
  readonly mode: Mode;
  readonly via: string | undefined;
  readonly transport: string | undefined;
  /** Where a writer works, if that is known. */
  readonly checkout: string | undefined;
  /** A read-only delegate's checkout has no commit to compare with. */
  readonly isOutsideGit?: boolean;
  /** dwp's own review, which may read a task that is done and may use the budget's reserve. */
  readonly verification?: boolean;
}

/** The task, if the plan lets an agent have it in this mode. Whether it has started is judged later. */
export function delegableTask(plan: Plan, name: string, mode: Mode): Task | Refusal {
  // Work in place is the lead's own, and no delegation.
  if (mode === "in_place") return findTask(plan, name);
  if (generationOf(plan.contract) === "v6")
    return denied("other_generation", "this plan is v6, and delegation needs v7", "Use v7 for a new plan.");
  if (!isGranted(plan.contract, "agent_delegation"))
    return denied(
      "not_granted",
      "the contract does not grant agent_delegation",
      `Add \`grant: [agent_delegation]\` to the plan file, and ${AMEND_HINT}.`,
    );
  const task = findTask(plan, name);
  if (task instanceof Refusal) return denied("unknown_task", `unknown task ${name}`, task.next);
  if (mode !== "worktree" || task.parallel_safe) return task;
  return denied(
    "not_parallel_safe",
    `${task.id} is not marked parallel_safe, so only a read-only delegate may have it`,
    `Give the task \`parallel: true\` in the plan file (\`parallel_safe\` in a contract), and ${AMEND_HINT}. Or delegate it read-only.`,
  );
}

export function launchRefusal(
  plan: Plan,
  proposal: Proposal,
  found: EffectiveAbilities,
): Refusal | undefined {
  const task = delegableTask(plan, proposal.task, proposal.mode === "in_place" ? "in_place" : "read_only");
  if (task instanceof Refusal) return task;
  return (
    stageRefusal(plan, task, proposal) ??
    modeRefusal(plan, task, proposal) ??
    addonRefusal(plan, proposal, found) ??
    idRefusal(plan, proposal.id) ??
    approvalRefusal(plan, "denied") ??
    rivalRefusal(plan, task, proposal)
  );
}

function stageRefusal(plan: Plan, task: Task, { mode, verification }: Proposal): Refusal | undefined {
  if (!hasStarted(plan, task.id))
    return denied("not_started", `${task.id} has not started`, `dwp start ${task.id}`);
  if (!isTaskDone(plan, task) || (verification && mode === "read_only")) return undefined;
  return denied("already_done", `${task.id} is already complete`, "dwp next");
}

function modeRefusal(plan: Plan, task: Task, { mode, isOutsideGit }: Proposal): Refusal | undefined {
  const allowed = delegableTask(plan, task.id, mode);
  if (allowed instanceof Refusal) return allowed;
  if (!isOutsideGit || task.parallel_safe) return undefined;
  return denied(
    "not_a_repository",
    `a read-only delegate on ${task.id} needs a git work tree, to show that it changed nothing`,
    "Run git init and make a commit.",
  );
}

function idRefusal(plan: Plan, id: string): Refusal | undefined {
  if (!delegationNamed(plan, id)) return undefined;
  const next = "Choose another delegation_id, or leave it out.";
  return denied("delegation_id_taken", `delegation ${id} is already recorded`, next);
}

function rivalRefusal(plan: Plan, task: Task, { mode, checkout }: Proposal): Refusal | undefined {
  if (mode === "read_only") return undefined;
  const writers = delegationsOf(plan).filter(isOpen).filter(isWriter);
  const deny = (code: RefusalCode, { id, task: its }: Delegation, clash: string): Refusal =>
    denied(code, `delegation ${id} (${its}) is open and ${clash}`, `dwp delegate wait ${id}`);

  const occupant =
    checkout && writers.find((other) => checkoutOf(plan, other) === resolve(plan.root, checkout));
  if (occupant) return deny("worktree_in_use", occupant, `already writes in the worktree ${checkout}`);
  const surfaceOf = (id: string): string[] => plan.index.tasks.get(id)?.touched_surface ?? [];
  const rival = writers.find(
    (other) => other.task === task.id || surfacesOverlap(task.touched_surface, surfaceOf(other.task)),
  );
  return rival && deny("surface_in_use", rival, `its surface overlaps that of ${task.id}`);
}

function checkoutOf({ root }: Plan, { launch }: Delegation): string | undefined {
  return launch?.worktree ? resolve(root, launch.worktree) : undefined;
}
