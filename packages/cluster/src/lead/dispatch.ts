/* The lead's side of one run on a worker. */

import { join } from "node:path";
import { LOG_FILE, type Run, type RunOutcome, recordOutcome } from "@dwp/delegation/internal";
import { writePacket } from "@dwp/handoff";
import { isFile, readJsonFile, writeAtomic } from "@dwp/io";
import { git } from "@dwp/io/git";
import type { Plan, PlanRef } from "@dwp/ledger";
import type { Account } from "@dwp/pool";
import { restAfter } from "@dwp/pool/internal";
import type { Leadership, Message, Store } from "@dwp/succession/internal";
import { prettyJson } from "@dwp/wire";
import { lazyGuard } from "@dwp/wire/schema";
import { dirOf, noteOf } from "@dwp/workspace/internal";
import * as z from "zod/mini";
import type { Say } from "../host/progress.ts";
import { fetchRef, laneRef, patiently, pushRefs, type Remote, trackingRef } from "../remote/git-remote.ts";
import { readBlobs } from "../remote/publication.ts";
import {
  isJob,
  JOB_KIND,
  type Job,
  jobQueue,
  liveWorkers,
  REPORT_FILE,
  readReport,
  reportQueue,
  type Worker,
} from "../worker/protocol.ts";

/** What the cluster needs of a lead. */
export interface Dispatcher {
  readonly remote: string;
  readonly ref: PlanRef & { readonly env: NodeJS.ProcessEnv };
  readonly store: Store;
  readonly leadership: Leadership;
  readonly say: Say;
  publish(): Promise<void>;
  /** Puts the files of a worker's commit into the lane of the run's task, and gives that lane's folder. */
  receive(run: Run, commit: string): Promise<string>;
}

/** Which worker has a run. It is kept in the run's folder, for a successor. */
export type Assignment = Pick<Worker, "name" | "instance">;

interface Errand {
  readonly plan: Plan;
  readonly run: Run;
  readonly account: Account;
  readonly worker: Worker;
  readonly signal: AbortSignal | undefined;
}

const isAssignment = lazyGuard<Assignment>(() => z.object({ name: z.string(), instance: z.string() }));
const ASSIGNMENT_FILE = "worker.json";
/** How long a worker has to stop its agent and push what there is. */
const RECALL_MS = 30_000;

/** Has a worker do the run. When it returns, the work is in the task's lane, as if it had been done there. */
export async function dispatch(lead: Dispatcher, errand: Errand): Promise<RunOutcome> {
  const { plan, run, account, worker, signal } = errand;
  const assignment = { name: worker.name, instance: worker.instance };
  writeAtomic(
    join(run.dir, ASSIGNMENT_FILE),
    prettyJson({ schema: "dwp/delegate-worker/v1", ...assignment }),
  );
  // Only what has been captured and published can pass to another machine.
  const revision = noteOf({ dir: dirOf(run.worktree?.path ?? "") })?.work as string;
  await lead.publish();

  await lead.leadership.assertHeld();
  const { name: from, epoch } = lead.leadership.caller;
  const body = { run: run.id, epoch, revision } satisfies Job;
  await lead.store.post({ from, to: jobQueue(worker.instance), kind: JOB_KIND, body });
  lead.say("launch", `sent to ${worker.name}`, run.task);
  await awaitWord(lead, run, assignment, signal);

  const outcome = await recall(lead, plan, run, assignment);
  if (outcome.status === "usage_limit")
    await restAfter(
      account,
      { ending: outcome.ending, resetsAt: outcome.resets_at, limitedModel: outcome.limited_model },
      { env: lead.ref.env, cwd: plan.root },
    );
  return outcome;
}

export function assignmentOf({ dir }: Run): Assignment | undefined {
  const path = join(dir, ASSIGNMENT_FILE);
  const value = isFile(path) ? readJsonFile(path).value : undefined;
  return isAssignment(value) ? value : undefined;
}

/** Stops the run if it is still going, brings in what the worker pushed, and records the outcome. */
export async function recall(
  lead: Dispatcher,
  plan: Plan,
  run: Run,
  worker: Assignment,
): Promise<RunOutcome> {
  const { store, leadership } = lead;
  await leadership.assertHeld();
  const isItsJob = ({ body }: Message): boolean => isJob(body) && body.run === run.id;
  const job = (await store.inbox(jobQueue(worker.instance))).find(isItsJob);
  if (job) await store.take(job);
  const patience = AbortSignal.timeout(RECALL_MS);
  if (job) await awaitWord(lead, run, worker, AbortSignal.any([leadership.signal, patience]));

  const { remote, there, here } = laneRefsOf(lead, plan, run);
  // The remote is asked even without word, since the worker may have died between its push and its message.
  const pushed = await patiently(() => fetchRef(remote, there, here), leadership.signal);
  await leadership.assertHeld();
  const reason = `the worker ${worker.name} ${patience.aborted ? "does not answer" : "is gone"}`;
  const lost: RunOutcome = { status: "lost", reason, text: "", started: true };
  const outcome = recordOutcome(run, pushed ? await takeReport(lead, plan, run, pushed) : lost);

  for (const word of await store.inbox(reportQueue(run.id))) await store.take(word);
  if (pushed) await dropLaneRef(lead, plan, run);
  return outcome;
}

/** For a run whose work the lead has taken in. The ref may be gone already. */
export async function dropLaneRef(lead: Dispatcher, plan: Plan, run: Run): Promise<void> {
  const { remote, there, here } = laneRefsOf(lead, plan, run);
  // The worker's ref is the only copy of its work on the remote until this is published.
  await lead.publish();
  await patiently(() => pushRefs(remote, { [there]: "" }), lead.leadership.signal);
  await git(plan.root, ["update-ref", "-d", here]);
}

function laneRefsOf(lead: Dispatcher, plan: Plan, run: Run): { remote: Remote; there: string; here: string } {
  const remote = { root: plan.root, name: lead.remote };
  const here = trackingRef(remote, `lanes/${plan.contract.plan}/${run.id}`);
  return { remote, there: laneRef(plan.contract.plan, run.id), here };
}

/** Waits until the worker has reported or is gone. */
async function awaitWord(
  { store }: Dispatcher,
  run: Run,
  worker: Assignment,
  signal?: AbortSignal,
): Promise<void> {
  await store.until(async () => {
    const isAlive = (await liveWorkers(store)).some(({ instance }) => instance === worker.instance);
    return !isAlive || (await store.inbox(reportQueue(run.id))).length > 0 || undefined;
  }, signal);
}

async function takeReport(
  { ref, receive }: Dispatcher,
  plan: Plan,
  run: Run,
  commit: string,
): Promise<RunOutcome> {
  const [text = "", log = ""] = await readBlobs(plan.root, [
    `${commit}:${REPORT_FILE}`,
    `${commit}:${LOG_FILE}`,
  ]);
  const { outcome, intent } = readReport(text.toString());
  writeAtomic(join(run.dir, LOG_FILE), log);
  if (run.mode === "read_only") return outcome;

  const cwd = await receive(run, await git(plan.root, ["rev-parse", `${commit}^`]));
  if (intent) await writePacket(ref, { cwd, intent });
  return outcome;
}
