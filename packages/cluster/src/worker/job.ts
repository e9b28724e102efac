/* The worker's side of one run. It writes no journal, and its word closes nothing. */
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { delegationNamed } from "@dwp/delegation";
import {
  briefOf,
  createRun,
  LOG_FILE,
  needsAttention,
  outcomeOf,
  type Run,
  type RunOutcome,
  readRun,
} from "@dwp/delegation/internal";
import { findPacket } from "@dwp/handoff";
import { isFile, redactSecrets } from "@dwp/io";
import { git } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { HANDOFF_DIR } from "@dwp/ledger/folder";
import { screenPlanFile } from "@dwp/outcomes/internal";
import { type Account, accountNamed } from "@dwp/pool";
import { declaredPool } from "@dwp/runner";
import { captureTermsOf, recipeOf } from "@dwp/runner/internal";
import type { Store } from "@dwp/succession/internal";
import { isRefusal, orThrow, Refusal, someOf } from "@dwp/wire";
import { capture, lend, type Workspace } from "@dwp/workspace";
import { branchOf, type WorkspacePool } from "@dwp/workspace/internal";
import { attend } from "../host/attend.ts";
import type { AgentHost } from "../host/host.ts";
import { intentOf, missingIntentOf } from "../host/intent.ts";
import type { Say } from "../host/progress.ts";
import type { Roster } from "../host/roster.ts";
import { writeCommit } from "../remote/commit.ts";
import { laneRef, patiently, pushRefs, type Remote, trackingRef } from "../remote/git-remote.ts";
import { type Job, REPORT_FILE, REPORT_SCHEMA, type Report } from "./protocol.ts";
import { dropCopy, fetchCopy } from "./records.ts";

/** What a job is given by its worker. */
export interface JobContext {
  readonly host: AgentHost;
  readonly roster: Roster;
  readonly store: Store;
  readonly workspaces: WorkspacePool;
  readonly say: Say;
  readonly plan: string;
  readonly remote: Remote;
  readonly env: NodeJS.ProcessEnv;
  /** The accounts that this worker has offered. */
  offers(account: string): boolean;
}

type Result = Omit<Report, "schema"> & { readonly work: string };

/** Does a job to its end, or until `signal` aborts, and pushes the work with a report on it. */
export async function doJob(
  context: JobContext,
  job: Job,
  signal: AbortSignal,
  assertHeld: () => void,
): Promise<void> {
  const plan = await patiently(() => fetchCopy(context.remote, context.plan, job.run), signal);
  try {
    const { launched, account } = orThrow(admitted(context, plan, job));
    context.say(
      "launch",
      `${account.name} ${launched.mode === "read_only" ? "reviews" : "works"} here`,
      launched.task,
    );
    const result = await work(context, plan, { job, launched, account }, signal);
    // A worker that was taken for dead keeps its work to itself: the task is another lane's by now.
    assertHeld();
    await pushReport(context, launched, result);
    context.say("turn", `pushed; the agent's status is ${result.outcome.status}`, launched.task);
    await context.workspaces.vacate(job.run);
  } finally {
    context.workspaces.release(job.run);
    dropCopy(plan);
  }
}

/** A message grants nothing: the published journal must show the launch, on an account of the declared pool. */
function admitted(context: JobContext, plan: Plan, job: Job): { launched: Run; account: Account } | Refusal {
  const launched = delegationNamed(plan, job.run) && readRun(plan, job.run);
  const account = launched && accountNamed(declaredPool(plan), launched.account);
  if (account instanceof Refusal) return account;
  if (launched && account && context.offers(account.name)) return { launched, account };
  return new Refusal({
    kind: "denied",
    code: "job_not_launched",
    message: `The job ${job.run} is no launch in the records on ${context.remote.name}, on an account that this worker offers.`,
    next: "See that the lead and this worker use the same remote, then start the worker again.",
  });
}

function moveTo(plan: Plan, launched: Run, { path, cwd }: Workspace, base: string): Run {
  const { dir: _, ...spec } = launched;
  const packet = spec.packet && join(plan.dir, HANDOFF_DIR, basename(spec.packet));
  const brief = briefOf(launched).replace(` ${spec.cwd}.\n`, () => ` ${cwd}.\n`);
  return createRun(plan, { ...spec, cwd, worktree: { path, cwd, base }, packet }, brief);
}

async function work(
  context: JobContext,
  plan: Plan,
  { job, launched, account }: { job: Job; launched: Run; account: Account },
  signal: AbortSignal,
): Promise<Result> {
  const { env, workspaces } = context;
  const { run: owner, revision: commit } = job;
  const isReader = launched.mode === "read_only";
  const unstarted = (reason: string): Result => ({
    work: commit,
    outcome: { status: "stopped", reason, text: "", started: false },
  });
  const release = await context.host.lease(account, launched.task, "lane");
  if (!release) return unstarted(`${account.name} was taken in the meantime`);
  try {
    const order = {
      owner,
      commit,
      branch: branchOf(plan, launched.task),
      recipe: recipeOf(plan, env),
      signal,
    };
    const { workspace, setupFailure } = await workspaces.checkOut(isReader ? "review" : "lane", order);
    if (setupFailure) return { work: commit, outcome: failed(unstarted("").outcome, setupFailure.message) };
    const run = moveTo(plan, launched, workspace, commit);
    const ref = { dir: plan.dir, env };
    lend(workspace, run.id);
    const reason = await attend({ ...context, ref, signal }, plan, run, account);
    const outcome = outcomeOf(run) as RunOutcome;
    // The worker no longer offers the account. It may well start on another machine.
    if (needsAttention(outcome))
      return unstarted(`${account.name} cannot start on the worker: ${outcome.reason}`);

    // The lead judges the scope. What no commit may hold must not even leave this machine.
    const captured = await capture(workspace, captureTermsOf(plan, undefined, env));
    const faults = captured.withheld.map(({ path, detail }) => `${path} ${detail}`);
    const isChanged = captured.commit !== commit || faults.length > 0;
    if (isReader)
      return {
        work: commit,
        outcome: isChanged ? failed(outcome, "it was launched read-only, and changed its checkout") : outcome,
      };
    const own = findPacket(ref, { task: run.task, pending: true });
    const intent = own ? intentOf(own.packet) : reason && missingIntentOf(run, reason);
    const isShort = outcome.status === "finished" && faults.length > 0;
    return {
      work: captured.commit,
      outcome: isShort ? failed(outcome, `left out of its work: ${someOf(faults)}`) : outcome,
      intent,
    };
  } catch (error) {
    if (signal.aborted && isRefusal(error, "interrupted")) return unstarted("the job was taken back");
    throw error;
  } finally {
    await release();
  }
}

function failed(outcome: RunOutcome, reason: string): RunOutcome {
  return { ...outcome, status: "failed", reason };
}

async function pushReport(
  { remote, plan, env }: JobContext,
  run: Run,
  { work, ...said }: Result,
): Promise<void> {
  const report: Report = { schema: REPORT_SCHEMA, ...said };
  const screened = JSON.stringify(report, (_, value) =>
    typeof value === "string" ? redactSecrets(value, env) : value,
  );
  const logPath = join(run.dir, LOG_FILE);
  const log = isFile(logPath) ? readFileSync(logPath) : Buffer.alloc(0);
  const ref = trackingRef(remote, `reports/${plan}/${run.id}`);
  const commit = await writeCommit(remote.root, {
    ref,
    subject: `Report of ${run.id}`,
    parents: [work],
    files: [
      [REPORT_FILE, screened],
      [LOG_FILE, screenPlanFile(logPath, LOG_FILE, env, log) ?? log],
    ],
  });
  await patiently(() => pushRefs(remote, { [laneRef(plan, run.id)]: commit }));
  await git(remote.root, ["update-ref", "-d", ref]);
}
