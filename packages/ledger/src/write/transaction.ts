import { renameSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { generationOf } from "@dwp/contract";
import { findSecret, isFile, redactSecrets, syncDirectory } from "@dwp/io";
import { sweepTemporaries } from "@dwp/io/internal";
import { type EventDraft, eventSchemaUrl, type Fold, type JournalEvent, type Payload } from "@dwp/journal";
import { appendEvent, repairTail } from "@dwp/journal/internal";
import { instantOf, orThrow, Refusal } from "@dwp/wire";
import { partsOf } from "@dwp/wire/internal";
import { pendingPath, revisionPath } from "../plans/contracts.ts";
import { folderRefusal } from "../plans/folder.ts";
import { openPlan, type Plan, type PlanRef } from "../plans/open.ts";
import { ledgerIdentity } from "../snapshot/project.ts";
import { type Access, assertAccess, assertUndamaged, withLockOf } from "./access.ts";
import { unrecordedHandoffs } from "./handoffs.ts";

export interface Transaction {
  /** Up to date, with this transaction's own appends in it. */
  readonly plan: Plan;
  /** What was done about an interrupted append before this transaction began, if anything. */
  readonly tailRepair: string | undefined;
  /** Appends and syncs one event. Only an amendment's approval cites a contract other than the live one. */
  append(draft: EventDraft, contractId?: string): JournalEvent;
  /** Records a refusal and gives it back, to be thrown. */
  refuse(about: Pick<Payload<"refusal">, "subject" | "stage">, refusal: Refusal): Refusal;
}

export interface TransactOptions {
  /** Default: `lead`. */
  readonly access?: Access;
  readonly folds?: readonly Fold<unknown>[];
  /** Runs under the lock before the plan is opened. Materializing uses it to write the contract. */
  readonly prepare?: () => void;
  /** For repair alone. */
  readonly allowDamage?: boolean;
}

/** The one way to write: lock, check depth and lead, catch up, then let `body` decide and append. */
export async function transact<T>(
  ref: PlanRef,
  options: TransactOptions,
  body: (transaction: Transaction) => T | Promise<T>,
): Promise<T> {
  const dir = resolve(ref.dir);
  if (!options.prepare) orThrow(folderRefusal(dir));

  return withLockOf(ref, async (lock) => {
    await assertAccess(ref, options.access ?? "lead");
    options.prepare?.();
    const plan = openPlan(ref, { folds: options.folds });
    if (!options.allowDamage) assertUndamaged(plan.history);

    const append: Transaction["append"] = ({ mark, ...draft }, contractId = plan.contractId) => {
      const event = withEnvelope(plan, draft, contractId);
      assertRecordable(event);
      lock.assertHeld();
      return appendEvent(plan.history, event, mark);
    };
    const refuse: Transaction["refuse"] = (about, refusal) => {
      append({
        type: "refusal",
        ...about,
        reason: redactSecrets(partsOf(refusal).summary),
        mark: {},
      });
      return refusal;
    };

    lock.assertHeld();
    sweepTemporaries(dir);
    landRevision(dir, plan.contract.revision);
    const repair = repairTail(plan.history);
    if (repair) {
      append(repair);
      ref.warn?.(`An append had been interrupted: ${repair.note}.`);
    }
    if (options.access !== "anyone" && !options.allowDamage) {
      for (const observation of unrecordedHandoffs(plan)) append(observation);
    }
    return body({ plan, tailRepair: repair?.note, append, refuse });
  });
}

/**
 * Opens a plan for work that will end in a write. If that write would be refused, it refuses now, before the work is
 * done.
 */
export async function openForWork(ref: PlanRef, folds?: readonly Fold<unknown>[]): Promise<Plan> {
  const plan = openPlan(ref, { folds });
  await assertAccess(ref, "lead");
  assertUndamaged(plan.history);
  return unrecordedHandoffs(plan).length === 0 ? plan : transact(ref, { folds }, (caughtUp) => caughtUp.plan);
}

/** Gives an approved revision its final name, if it is still staged. */
export function landRevision(dir: string, revision: number): void {
  const [staged, landed] = [pendingPath(dir, revision), revisionPath(dir, revision)];
  if (revision === 1 || !isFile(staged) || isFile(landed)) return;
  renameSync(staged, landed);
  syncDirectory(dirname(landed));
}

function withEnvelope(plan: Plan, draft: Omit<EventDraft, "mark">, contractId: string): JournalEvent {
  const event = {
    ...draft,
    actor: draft.actor ?? { kind: "helper", identity: ledgerIdentity(plan) },
    schema: eventSchemaUrl(generationOf(plan.contract)),
    seq: plan.history.nextSeq,
    ts: instantOf(Date.now()),
    plan: plan.contract.plan,
    contract_id: contractId,
  };
  return Object.fromEntries(
    Object.entries(event).filter(([, value]) => value !== undefined),
  ) as unknown as JournalEvent;
}

/** A verb that writes files before its event checks the event's free text first, so that a refusal leaves nothing. */
export function assertRecordable(fields: object): void {
  const secret = findSecret(fields, "event");
  if (!secret) return;
  throw new Refusal({
    code: "secret_found",
    message: `${secret.where} carries ${secret.label}. The journal is never rewritten, so it was not recorded.`,
    next: "Name the variable that holds the secret, not its value.",
  });
}
