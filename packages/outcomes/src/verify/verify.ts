import { basename } from "node:path";
import type { Entry } from "@dwp/journal";
import { caveatsOf, openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { folderRefusal, readExportManifest } from "@dwp/ledger/folder";
import { mergesFold, openPlanCriteria, planCriterionStep } from "@dwp/ledger/internal";
import { blockerOf, contractRevisions, criticalReviewOf, indexedRuns, openTasks } from "@dwp/ledger/queries";
import { countOf, orRefusal, orThrow, Refusal, someOf } from "@dwp/wire";
import { chainFindings, manifestFindings } from "./contracts.ts";
import { exportFindings } from "./exported.ts";
import { type Finding, findingOf, type Note, orFinding } from "./finding.ts";
import { auditEvents, damageFindings, damageNotes, lostRunFindings } from "./journal.ts";
import { auditLogs } from "./logs.ts";
import { mergeFindings } from "./merges.ts";
import { type CheckRunner, type Rerun, type RerunOptions, rerunChecks } from "./rerun.ts";
import { auditSnapshot } from "./snapshot.ts";

export interface VerifyOptions extends RerunOptions {
  /** Every task must be done. */
  readonly complete?: boolean;
  /** Runs the done tasks' checks again on the present tree. */
  readonly rerun?: boolean;
}

export interface Verification {
  readonly plan: string;
  /** There are no findings. */
  readonly ok: boolean;
  readonly events: number;
  readonly tasks: number;
  readonly done: number;
  readonly findings: readonly Finding[];
  readonly notes: readonly Note[];
  readonly reruns: readonly Rerun[];
}

interface Audit {
  readonly plan: Plan;
  readonly findings: Finding[];
  readonly notes: Note[];
  readonly isExport: boolean;
}

/** Checks a plan's records from the first byte, trusting no checkpoint. It writes nothing and takes no lock. */
export function verifyPlan(ref: PlanRef, options: VerifyOptions = {}): Promise<Verification> {
  return verifyWith(ref, options);
}

/** `run` runs a check elsewhere than in the plan's root. */
export async function verifyWith(
  ref: PlanRef,
  options: VerifyOptions,
  run?: CheckRunner,
): Promise<Verification> {
  orThrow(folderRefusal(ref.dir));
  const audit = orRefusal(() => auditRecords(ref));
  if (audit instanceof Refusal) {
    if (audit.code === "other_generation") throw audit;
    return unreadable(basename(ref.dir), audit);
  }

  const { plan, notes } = audit;
  const open = openTasks(plan).map(({ id }) => id);
  const rerun = options.rerun ? await rerunChecks(ref, plan, options, run) : { reruns: [], findings: [] };
  const all = [
    ...audit.findings,
    // An export is read in any repository, or in none.
    ...(audit.isExport ? [] : await mergeFindings(plan)),
    ...(options.complete ? unfinishedFindings(plan, open) : []),
    ...rerun.findings,
  ];
  const findings = [...new Map(all.map((finding) => [finding.message, finding])).values()];
  return {
    plan: plan.contract.plan,
    ok: findings.length === 0,
    events: plan.history.head.count,
    tasks: plan.contract.tasks.length,
    done: plan.contract.tasks.length - open.length,
    findings,
    notes,
    reruns: rerun.reruns,
  };
}

/** The verification of a plan that cannot be opened. */
export function unreadable(plan: string, why: Refusal): Verification {
  return { plan, ok: false, events: 0, tasks: 0, done: 0, findings: [findingOf(why)], notes: [], reruns: [] };
}

function auditRecords(ref: PlanRef): Audit {
  const { dir } = ref;
  const exported = readExportManifest(dir);
  // The index and the snapshot are read before the journal, so that a writer at work never puts them ahead of it.
  const indexed = indexedRuns(ref);
  const snapshot = auditSnapshot(dir);
  const events = auditEvents(contractRevisions(dir));
  const logs = auditLogs(dir, exported);
  let lastRepairSeq = 0;
  const visit = (entry: Entry): void => {
    snapshot.take(entry);
    events.take(entry.event);
    logs.take(entry);
    if (entry.event.type === "journal_repair") lastRepairSeq = entry.event.seq;
  };
  const plan = openPlan(ref, { visit, folds: [mergesFold] });

  const revisions = contractRevisions(dir).set(plan.contractId, plan.contract);
  const isReferenceExport = exported !== undefined && exported.schema === undefined;
  const findings = [
    ...(isReferenceExport ? [] : orFinding(() => manifestFindings(plan))),
    ...orFinding(() => chainFindings(plan, revisions)),
    ...damageFindings(plan),
    ...events.findings(revisions),
    ...lostRunFindings(plan, indexed, lastRepairSeq),
    ...logs.findings(plan),
    ...snapshot.findings(revisions, plan.history.head.lastSeq, lastRepairSeq),
    ...(exported ? exportFindings(plan, exported) : []),
  ];
  const notes = [...blockerNotes(plan), ...caveatsOf(plan), ...damageNotes(plan), ...logs.notes()];
  // A pull leaves a manifest too, which has no `last_seq`.
  return { plan, findings, notes, isExport: isReferenceExport || exported?.last_seq !== undefined };
}

function blockerNotes(plan: Plan): Note[] {
  const blocker = blockerOf(plan);
  if (!blocker) return [];
  const { task, resolver = "human" } = blocker;
  return [{ kind: "blocked", task, message: `blocked: ${task} (${blocker.class}, resolver ${resolver})` }];
}

function unfinishedFindings(plan: Plan, open: readonly string[]): Finding[] {
  const review = criticalReviewOf(plan);
  const findings: Finding[] = [];
  if (open.length > 0) {
    const message = `${countOf(open.length, "task is", "tasks are")} not done: ${someOf(open)}.`;
    findings.push({ code: "not_complete", message, next: "dwp next" });
  }
  for (const criterion of openPlanCriteria(plan)) {
    const message = `${criterion.id} belongs to no task, and nothing has closed it: ${criterion.statement}`;
    findings.push({ code: "criteria_open", message, next: planCriterionStep(criterion) });
  }
  if (review) {
    findings.push({
      code: "review_critical",
      message: `The review at seq ${review.seq} is critical${review.finding ? `: ${review.finding}` : "."}`,
      next: "Fix what it found, review again, then: dwp outcomes review --state clean",
    });
  }
  return findings;
}
