import { type Criterion, isControlled, type Task } from "@dwp/contract";
import { pathMatcher, redactSecrets } from "@dwp/io";
import { type ChangedPath, headOf } from "@dwp/io/git";
import type { Actor } from "@dwp/journal";
import { orThrow, Refusal, someOf } from "@dwp/wire";
import { keepStartTime } from "../check/kept-runs.ts";
import type { Plan, PlanRef } from "../plans/open.ts";
import { mergesFold } from "../records/merges.ts";
import { PATHS_RECORDED, protectedAtStart } from "../records/statements.ts";
import type { Attempt } from "../records/types.ts";
import { protectedAtStartMessage } from "../rules/caveats.ts";
import { approvalRefusal, findTask } from "../rules/preconditions.ts";
import { isTaskDone, openPrerequisites } from "../rules/task-state.ts";
import { takeIgnored } from "../tree/ignored.ts";
import { saveStart } from "../tree/saved-start.ts";
import { takeTree, treeChanges } from "../tree/tree.ts";
import { assertNotHandedOff } from "../write/own-packet.ts";
import { type Transaction, transact } from "../write/transaction.ts";

export const DEFAULT_ACTOR: Actor = { kind: "agent", identity: "caller" };

export interface StartRequest {
  readonly task: string;
  /**
   * Opens a new attempt even if there is one, so that earlier evidence no longer counts. `if_changed` is the
   * standard's rule: only for an unfinished task whose files, actor or contract are not those of its last start.
   */
  readonly restart?: boolean | "if_changed";
  readonly actor?: Actor;
}

export interface Started {
  readonly task: string;
  readonly seq: number;
  /** `started` wrote an event; the other two changed nothing. */
  readonly outcome: "started" | "already_started" | "already_done";
  /** The commit that a control's old leg runs at, or `none`. */
  readonly revision: string;
  /** How many uncommitted paths that commit saved. */
  readonly savedPaths: number;
}

export function startTask(ref: PlanRef, request: StartRequest): Promise<Started> {
  return transact(ref, {}, async (transaction) => {
    const { plan } = transaction;
    const task = orThrow(findTask(plan, request.task));
    assertNotHandedOff(ref, plan, task.id);
    const attempt = plan.records.attempts.get(task.id);
    const isDone = isTaskDone(plan, task);
    const { actor = DEFAULT_ACTOR } = request;
    const restarts =
      request.restart === "if_changed"
        ? attempt && !isDone && (await hasChangedSince(plan, task, attempt, actor))
        : request.restart;
    if (attempt && !restarts && (isDone || attempt.ours)) {
      const revision = attempt.fingerprint?.revision ?? "none";
      return {
        task: task.id,
        seq: attempt.startSeq,
        outcome: isDone ? "already_done" : "already_started",
        revision,
        savedPaths: attempt.savedPaths,
      };
    }
    assertMayStart(transaction, task);
    return openAttempt(ref, transaction, task, actor);
  });
}

/** Opens an attempt whose work will be done in a workspace, from this commit. No checkout is looked at. */
export function startAtCommit(
  ref: PlanRef,
  { task: name, commit, restart, actor }: { task: string; commit: string; restart?: boolean; actor: Actor },
): Promise<void> {
  return transact(ref, {}, (transaction) => {
    const { plan } = transaction;
    const task = orThrow(findTask(plan, name));
    if (plan.records.attempts.get(task.id)?.ours && !restart) return;
    assertMayStart(transaction, task);
    openAtCommit(transaction, task, commit, actor);
  });
}

/**
 * Opens a done task again, whatever has become of its prerequisites. Its merge stays on record, for it is still on the
 * branch. The plan must have been opened with `mergesFold`.
 */
export async function reopenTask(
  ref: PlanRef,
  transaction: Transaction,
  task: Task,
  actor: Actor,
): Promise<void> {
  const merges = transaction.plan.history.stateOf(mergesFold);
  const newest = merges.has(task.id) ? [...merges.values()].at(-1) : undefined;
  if (newest) openAtCommit(transaction, task, newest.commit, actor, "yes");
  else await openAttempt(ref, transaction, task, actor);
}

function openAtCommit(
  { plan, append }: Transaction,
  task: Task,
  commit: string,
  actor: Actor,
  merged?: "yes",
): void {
  const fingerprint = {
    revision: keptOrigin(plan.records.attempts.get(task.id))?.revision ?? commit,
    dirty: "",
  };
  append({
    type: "task_start",
    task: task.id,
    fingerprint,
    actor,
    mark: { baseline: commit, head: commit, merged },
  });
}

async function hasChangedSince(plan: Plan, task: Task, { began }: Attempt, actor: Actor): Promise<boolean> {
  if (began.by !== actor.identity || began.contractId !== plan.contractId) return true;
  return began.head !== (await headOf(plan.root)) || began.tree !== (await takeTree(plan, task));
}

function assertMayStart({ plan, refuse }: Transaction, task: Task): void {
  const open = openPrerequisites(plan, task);
  if (open.length > 0) {
    const message = `prerequisite(s) not complete: ${open.join(", ")}`;
    const refusal = new Refusal({
      kind: "denied",
      code: "prerequisite_open",
      message,
      next: `Finish ${open[0]} first: dwp next`,
    });
    throw refuse({ subject: task.id, stage: "task_start" }, refusal);
  }
  const unapproved = approvalRefusal(plan, "denied");
  if (unapproved) throw refuse({ subject: "task_start", stage: "task_start" }, unapproved);
}

async function openAttempt(
  ref: PlanRef,
  transaction: Transaction,
  task: Task,
  actor: Actor,
): Promise<Started> {
  const { plan, append } = transaction;
  const earlier = plan.records.attempts.get(task.id);
  const [head, tree] = await Promise.all([headOf(plan.root), takeTree(plan, task)]);
  const uncommitted = (head && (await treeChanges(plan, head, tree))) || [];
  const { revision, savedPaths } =
    keptOrigin(earlier) ?? (await saveOrigin(plan, task, head, uncommitted.length));
  // A restart must not wipe the slate of an unfinished attempt, or it would be a way round the scope rule.
  const unfinished = earlier?.everDone ? undefined : earlier;
  const baseline = unfinished?.baseline ?? tree;
  const mark = {
    baseline,
    tree: tree === baseline ? undefined : tree,
    ignored: unfinished?.ignored ?? (await takeIgnored(plan)),
    head,
    saved: savedPaths > 0 ? String(savedPaths) : undefined,
    agent: unfinished?.byAgent ? "yes" : undefined,
  };
  const { seq } = append({
    type: "task_start",
    task: task.id,
    fingerprint: { revision, dirty: "" },
    actor,
    mark,
  });
  if (!unfinished) keepStartTime(plan, task.id);
  if (revision === "none") warnOfControls(ref, plan, task);
  if (!unfinished?.baseline) noteProtectedEdits(ref, transaction, task, uncommitted);
  return { task: task.id, seq, outcome: "started", revision, savedPaths };
}

/** They become part of the baseline, so `complete` will not see them. The person may have made them, so they bar nothing. */
function noteProtectedEdits(
  ref: PlanRef,
  { plan, append }: Transaction,
  task: Task,
  uncommitted: readonly ChangedPath[],
): void {
  const isProtected = pathMatcher(plan.policy.protect ?? []);
  const paths = uncommitted
    .filter(({ path, change }) => change !== "added" && isProtected(path))
    .slice(0, PATHS_RECORDED)
    .map(({ path }) => redactSecrets(path));
  if (paths.length === 0) return;
  append(protectedAtStart.draft({ task: task.id, paths }));
  ref.warn?.(protectedAtStartMessage(task, paths));
}

/** Said at the start, because once the work is done there is no commit to go back to. */
function warnOfControls(ref: PlanRef, { index }: Plan, task: Task): void {
  const controlled = task.gate_intent
    .map(({ criterion }) => criterion)
    .filter((id) => isControlled(index.criteria.get(id) as Criterion));
  if (controlled.length === 0) return;
  ref.warn?.(
    `The control of ${someOf(controlled)} needs a git commit to go back to, and there is none. Commit before the work, then: dwp start ${task.id} --restart`,
  );
}

type Origin = Pick<Started, "revision" | "savedPaths">;

/** A restart keeps the starting revision: the work done since must not become the control's old leg. */
function keptOrigin(earlier: Attempt | undefined): Origin | undefined {
  if (!earlier?.fingerprint || earlier.fingerprint.revision === "none" || earlier.fingerprint.dirty !== "")
    return undefined;
  return { revision: earlier.fingerprint.revision, savedPaths: earlier.savedPaths };
}

async function saveOrigin(
  plan: Plan,
  task: Task,
  head: string | undefined,
  savedPaths: number,
): Promise<Origin> {
  if (head === undefined) return { revision: "none", savedPaths: 0 };
  if (savedPaths === 0) return { revision: head, savedPaths };
  return { revision: await saveStart(plan, task.id), savedPaths };
}
