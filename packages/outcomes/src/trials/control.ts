import { join, relative } from "node:path";
import { type Criterion, isControlled } from "@dwp/contract";
import { isFile, redactSecrets } from "@dwp/io";
import { git } from "@dwp/io/git";
import type { Payload } from "@dwp/journal";
import { verdictOf } from "@dwp/journal/internal";
import type { Plan, PlanRef } from "@dwp/ledger";
import { CONTRACT_FILE } from "@dwp/ledger/folder";
import {
  assertStillCurrent,
  checkSettings,
  criterionKey,
  interrupted,
  openForWork,
  otherCommandRefusal,
  type PairMark,
  runCheck,
  startingCommit,
  takeTree,
  transact,
  withStagedLog,
} from "@dwp/ledger/internal";
import { findIntent, type Intent } from "@dwp/ledger/queries";
import { executionRefusal, gateCommand } from "@dwp/ledger/rules";
import { orThrow, Refusal } from "@dwp/wire";
import { openRepository } from "@dwp/workspace";
import { type ArtifactChoice, artifactsOf, digestArtifacts, withArtifacts } from "./artifacts.ts";
import { commitPresentTree, type Leg, runLeg, type SharedWorkspaces, type Trial } from "./leg.ts";

const ARTIFACTS_RECORDED = 1000;
const SETUP_HINT = "give the policy a `setup` or `copy` that lets the check run in a fresh workspace";

export interface ControlRequest extends ArtifactChoice {
  readonly task: string;
  readonly criterion: string | undefined;
  /** What the caller believes the check to be. Only the declared check ever runs. */
  readonly command?: string;
  /** For each leg. */
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
}

export interface ControlResult {
  readonly task: string;
  readonly criterion: string;
  readonly seq: number;
  readonly verdict: Payload<"control_pair">["verdict"];
  readonly reason: string;
  /** The last output of the leg that spoiled the pair; empty if it discriminates. */
  readonly tail: string;
}

/** Runs the declared check on the task's starting revision and on the present tree, and records the pair. */
export function runControl(ref: PlanRef, request: ControlRequest): Promise<ControlResult> {
  return runControlWith(ref, request, undefined);
}

/** With `shared`, the plan's root is one of those workspaces, so the two legs differ in nothing but their code. */
export async function runControlWith(
  ref: PlanRef,
  request: ControlRequest,
  shared: SharedWorkspaces | undefined,
): Promise<ControlResult> {
  const plan = await openForWork(ref);
  const intent = orThrow(findIntent(plan, request.task, request.criterion));
  orThrow(uncontrolledRefusal(plan, intent) ?? executionRefusal(plan, intent));
  orThrow(otherCommandRefusal(intent, request.command));
  const { task, criterion, check, attempt } = intent;
  const trial = {
    plan,
    settings: checkSettings(ref, plan, intent, request.timeoutSeconds),
    signal: request.signal,
    shared,
  };
  const artifacts = await artifactsOf(plan, intent, request);
  const artifactsBefore = digestArtifacts(plan.root, artifacts);

  return withStagedLog(plan, task.id, (oldLog) =>
    withStagedLog(plan, task.id, async (newLog) => {
      const found = await runOldLeg(trial, intent, artifacts, oldLog.path);
      const now = await runNewLeg(trial, found, newLog.path);
      const tree = await takeTree(plan, task);
      const isInDoubt = !shared && found.outcome === "FAIL" && now.outcome === "PASS";
      const old = isInDoubt ? await confirmed(trial, found) : found;
      if (digestArtifacts(plan.root, artifacts) !== artifactsBefore) throw artifactsChanged();

      const hasOldLog = isFile(oldLog.path);
      const digests = hasOldLog
        ? { log: oldLog.digest(), new_log: newLog.digest() }
        : { log: newLog.digest() };
      const mark: PairMark = { task: task.id, check: criterionKey(plan, criterion, check), tree, ...digests };
      return transact(ref, {}, ({ plan: current, append }) => {
        assertStillCurrent(plan, current, task.id);
        const seq = current.history.nextSeq;
        const log = hasOldLog ? oldLog.keep(seq, `control-${criterion}-old`) : undefined;
        const legs = {
          starting_fingerprint: attempt.fingerprint ?? { revision: "none", dirty: "" },
          old_leg: oldLegRecord(old, log),
          new_leg: { outcome: now.outcome, log: newLog.keep(seq, `control-${criterion}-new`) },
        };
        const [verdict, { reason, tail }] = [verdictOf(legs), explain(old, now)];
        append({
          type: "control_pair",
          criterion,
          // The event needs one. A check with no file of its own is all in the contract.
          check_artifacts: artifacts.length > 0 ? artifacts.slice(0, ARTIFACTS_RECORDED) : [CONTRACT_FILE],
          ...legs,
          verdict,
          trust: "observed",
          evidence_path: log ?? legs.new_leg.log,
          note: redactSecrets(reason),
          mark,
        });
        return { task: task.id, criterion, seq, verdict, reason, tail };
      });
    }),
  );
}

type RanLeg = Exclude<Leg, { outcome: "unavailable" }>;

async function runOldLeg(
  trial: Trial,
  { attempt }: Intent,
  artifacts: string[],
  logPath: string,
): Promise<Leg> {
  const { root } = trial.plan;
  const { revision = "none", dirty = "" } = attempt.fingerprint ?? {};
  const unavailable = (why: string): Leg => ({ outcome: "unavailable", why, tail: "" });
  if (revision === "none") return unavailable("the task did not start from a git commit");
  if (dirty !== "")
    return unavailable("D3-3: the task started on a dirty tree; stash the work before restarting the task");
  const start = await startingCommit(trial.plan, revision);
  if (!start) return unavailable(`this repository lacks the starting revision ${revision.slice(0, 12)}`);
  const repository = trial.shared?.pool.repository ?? (await openRepository(root));
  const untracked = start.lacks.map((name) => relative(`/${repository.prefix}`, `/${name}`));
  const files = [...artifacts, ...untracked.filter((file) => isFile(join(root, file)))];
  return runLeg(trial, await withArtifacts(repository, start.commit, root, files), logPath);
}

async function runNewLeg({ plan, settings, signal }: Trial, old: Leg, logPath: string): Promise<RanLeg> {
  const { exitCode, aborted, reason, tail } = await runCheck({
    ...settings,
    silent: settings.silent || old.outcome !== "unavailable",
    cwd: plan.root,
    heading: `$ ${settings.command} (cwd ${plan.root})`,
    logPath,
    signal,
  });
  if (aborted) throw interrupted();
  return { outcome: exitCode === 0 ? "PASS" : "FAIL", tail: [tail, reason].filter(Boolean).join("\n") };
}

/** A fresh workspace lacks ignored files such as `node_modules`, so a failure there counts only if the new code passes in one. */
async function confirmed(trial: Trial, failed: Leg): Promise<Leg> {
  const { root } = trial.plan;
  const listing = [
    "ls-files",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
    "--",
    ":/",
    ":!.dwp",
  ];
  if ((await git(root, listing)) === "") return failed;
  const { outcome, tail } = await runLeg(trial, await commitPresentTree(root));
  if (outcome === "PASS") return failed;
  return { outcome: "unavailable", why: `the new code fails in a workspace too; ${SETUP_HINT}`, tail };
}

function oldLegRecord(leg: Leg, log: string | undefined): Payload<"control_pair">["old_leg"] {
  const cited = log === undefined ? {} : { log };
  return leg.outcome === "unavailable"
    ? { available: false, ...cited }
    : { available: true, outcome: leg.outcome, ...cited };
}

function explain(old: Leg, now: RanLeg): Pick<ControlResult, "reason" | "tail"> {
  if (old.outcome === "unavailable") return { reason: `old leg unavailable: ${old.why}`, tail: old.tail };
  const legs = `old ${old.outcome}, new ${now.outcome}`;
  if (now.outcome === "FAIL") return { reason: `${legs}: the check does not pass yet`, tail: now.tail };
  if (old.outcome === "FAIL") return { reason: legs, tail: "" };
  return { reason: `${legs}: the check passes without the work, so it does not test it`, tail: old.tail };
}

function uncontrolledRefusal({ index }: Plan, { task, criterion }: Intent): Refusal | undefined {
  if (isControlled(index.criteria.get(criterion) as Criterion)) return undefined;
  return new Refusal({
    code: "no_control",
    message: `${criterion} declares no regression or discrimination control, so it needs no pair.`,
    next: gateCommand(task.id, criterion),
  });
}

function artifactsChanged(): Refusal {
  return new Refusal({
    code: "run_superseded",
    message:
      "The check's own files changed while the control ran, so its two legs did not run the same test.",
    next: "Run it again.",
  });
}
