import { hashFile, redactSecrets } from "@dwp/io";
import type { Actor, EventDraft } from "@dwp/journal";
import type { Plan, PlanRef } from "@dwp/ledger";
import { findEvidenceInside } from "@dwp/ledger/folder";
import type { Transaction } from "@dwp/ledger/internal";
import { type RunEnd, settleRun } from "@dwp/resources/internal";
import { cut, denied, type JsonObject, type Refusal, stringOf } from "@dwp/wire";
import { type Delegation, delegationNamed, type EndState, isOpen, workEnded } from "../records.ts";
import { OUTCOME_FILE, outcomeOf, type Run, readRun, runFilePointer } from "../run-folder/files.ts";
import { isRunLive } from "../run-folder/standing.ts";
import { appendToBooks, booksOf, recordRefusal, taskIdOf, transactDelegation } from "./admit.ts";
import type { Recorded } from "./launch.ts";
import { invalidPayload, noteOf, someFields } from "./payload.ts";
import { changeSince } from "./read-only.ts";

export interface CloseRequest {
  readonly task: string;
  /** The standard's payload: `delegation_id` and `note`, and to collect, `state` and `result_path`. */
  readonly payload: JsonObject;
  readonly actor?: Actor;
}

export interface DelegationEnd {
  readonly state: EndState;
  readonly resultPath?: unknown;
  readonly note?: string;
  readonly actor?: Actor;
}

const COPIED_FROM_LAUNCH = [
  "task",
  "delegation_id",
  "transport",
  "via",
  "kind",
  "profile",
  "target",
  "worktree",
];

export function recordCollect(ref: PlanRef, request: CloseRequest): Promise<Recorded> {
  return close(ref, request, ({ state, result_path: resultPath }) => {
    if (state === "completed" || state === "failed") return { state, resultPath };
    throw invalidPayload("state must be completed or failed.");
  });
}

/** Records that the caller stopped a delegate. It stops nothing. */
export function recordCancel(ref: PlanRef, request: CloseRequest): Promise<Recorded> {
  return close(ref, request, () => ({ state: "cancelled" }));
}

/**
 * Gives an open delegation its one terminal state and settles its cost. If it was read-only and wrote,
 * it fails whatever it claims, and the refusal on record is returned.
 */
export async function endDelegation(
  transaction: Transaction,
  delegation: Delegation,
  ending: DelegationEnd,
): Promise<Refusal | undefined> {
  const { plan, append } = transaction;
  const { id, task } = delegation;
  const run = readRun(plan, id);
  const change = await changeSince(plan, delegation, run);
  const breach: DelegationEnd = {
    state: "failed",
    note: `read-only delegate: the working tree changed (${change})`,
    actor: ending.actor,
  };
  const terminal = terminalEvent(plan, delegation, change ? breach : ending);
  // Settling is idempotent and goes first, so that a crash in between is fixed by closing again.
  appendToBooks(transaction, settleRun(booksOf(plan), { id, ...spendOf(run) }));
  append(terminal);
  if (!change) return undefined;
  const reason = `${id} was launched read-only but the working tree changed (${change}); it is recorded as failed`;
  const next = "See what changed with git status, and undo what the delegate wrote.";
  return recordRefusal(transaction, task, denied("read_only_breached", reason, next));
}

function close(
  ref: PlanRef,
  { task: name, payload, actor }: CloseRequest,
  endingOf: (payload: JsonObject) => DelegationEnd,
): Promise<Recorded> {
  return transactDelegation(ref, async (transaction) => {
    const { plan } = transaction;
    const [id, task] = [stringOf(payload.delegation_id) ?? "", taskIdOf(plan, name)];
    const refusal = closeRefusal(plan, id, task);
    if (refusal) throw recordRefusal(transaction, task, refusal);
    const ending = { ...endingOf(payload), note: noteOf(payload), actor };
    const breach = await endDelegation(transaction, delegationNamed(plan, id) as Delegation, ending);
    if (breach) throw breach;
    return { id, task, state: ending.state, seq: (delegationNamed(plan, id) as Delegation).seq };
  });
}

function closeRefusal(plan: Plan, id: string, task: string): Refusal | undefined {
  const delegation = delegationNamed(plan, id);
  if (delegation?.task !== task || !delegation.launch)
    return denied("unknown_delegation", `no launched delegation '${id}' for ${task}`, "dwp delegate list");
  if (!isOpen(delegation))
    return denied("already_closed", `delegation ${id} is already ${delegation.state}`, "dwp delegate list");
  const run = readRun(plan, id);
  if (!run || !isRunLive(run)) return undefined;
  const next = `dwp delegate wait ${id}, or dwp delegate cancel ${id}`;
  return denied("agent_running", `dwp started the agent of ${id}, and it is still running`, next);
}

function terminalEvent(plan: Plan, { id, launch }: Delegation, ending: DelegationEnd): EventDraft {
  const { state, actor, note, resultPath = null } = ending;
  if (!launch) return workEnded.draft({ id, state });
  return {
    ...someFields(launch, COPIED_FROM_LAUNCH),
    ...(resultPath === null ? {} : resultFields(plan, resultPath)),
    type: "delegation",
    state,
    actor,
    note: note && cut(redactSecrets(note), 500),
  } as EventDraft;
}

function resultFields(plan: Plan, path: unknown): object {
  if (typeof path !== "string" || path === "" || path.startsWith("/") || path.split("/").includes(".."))
    throw invalidPayload("result_path must be a relative path with no .. segment.");
  const file = findEvidenceInside(plan, path);
  return { result_path: path, result_digest: file && `sha256:${hashFile(file)}` };
}

/** Only what dwp's own transport read counts as measured. */
function spendOf(run: Run | undefined): Omit<RunEnd, "id"> {
  const outcome = run && outcomeOf(run);
  if (!outcome) return {};
  const usage = { usd: outcome.cost_usd, tokens: outcome.tokens?.total };
  const evidencePath = runFilePointer(run.id, OUTCOME_FILE);
  return {
    neverStarted: !outcome.started,
    reading: { usage, adapter: `${run.via}:${run.kind}`, evidencePath },
  };
}
