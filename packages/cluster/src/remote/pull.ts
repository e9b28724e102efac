import { basename, join, resolve } from "node:path";
import { type HeldLock, isDirectory, withPlanLock } from "@dwp/io";
import { git, headOf, isAncestor } from "@dwp/io/git";
import type { PlanRef } from "@dwp/ledger";
import { rootOf } from "@dwp/ledger/folder";
import { depthRefusal, envOf, isDelegate } from "@dwp/ledger/rules";
import { pastSilentMembers } from "@dwp/succession/internal";
import { countOf, orThrow, Refusal, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { adoptWork, movesOf } from "./branches.ts";
import { fetchRef, openRemote, type Remote, recordsRef, trackingRef } from "./git-remote.ts";
import { type Comparison, compareJournals } from "./histories.ts";
import { badPublication, publishedFiles, readPublication } from "./publication.ts";
import { inTurn, readSynced, writeSynced } from "./synced.ts";
import { assertInside, unpackPlan } from "./unpack.ts";
import { assertOwnRefs, workBranch } from "./work.ts";

export interface PullRequest {
  readonly remote: string;
  /** Where both sides have moved on, lets the remote's win instead of refusing. Nothing is deleted. */
  readonly setAside?: boolean;
  /** Moves no checkout, even one that stands on a branch of the plan. */
  readonly sparesCheckouts?: boolean;
}

export interface Pulled {
  readonly plan: string;
  readonly remote: string;
  /** `ahead`: this folder has every published event, and more. `unpublished`: the remote lacks the plan. */
  readonly outcome: "pulled" | "current" | "ahead" | "unpublished";
  readonly newEvents: number;
  /** The local branch that holds the work. */
  readonly branch: string;
  /** The checkout has that work. */
  readonly isCheckedOut: boolean;
  /** The folder and the refs that keep what was here and had not been published. */
  readonly keptAside: readonly string[];
}

type Result = Pick<Pulled, "outcome"> & Partial<Pulled>;

/** Brings a plan folder, which need not exist, and the plan's branch up to what was published. */
export async function pullPlan(ref: PlanRef, request: PullRequest): Promise<Pulled> {
  if (isDelegate(envOf(ref))) throw depthRefusal("replace a plan's records");
  const plan = basename(resolve(ref.dir));
  const remote = await openRemote(resolve(ref.root ?? rootOf(resolve(ref.dir))), request.remote);
  const result = await inTurn(ref, async (): Promise<Result> => {
    const commit = await fetchRef(remote, recordsRef(plan), trackingRef(remote, plan));
    if (commit === undefined) return { outcome: "unpublished" };
    const { dir, waitSeconds, force, warn: onRecovered } = ref;
    const waiting = pastSilentMembers(dir, { waitSeconds, force, onRecovered });
    return withPlanLock(dir, waiting, (lock) => takeIn(resolve(dir), remote, commit, request, lock));
  });
  const branch = workBranch(plan);
  // The plan's work may be all that the remote holds, in which case a clone has nothing checked out.
  if (result.outcome === "pulled" && !(await headOf(remote.root)))
    await git(remote.root, ["switch", "--quiet", branch]);
  const isCheckedOut = await isAncestor(remote.root, `refs/heads/${branch}`, "HEAD");
  return { plan, remote: remote.name, newEvents: 0, branch, isCheckedOut, keptAside: [], ...result };
}

async function takeIn(
  dir: string,
  remote: Remote,
  commit: string,
  request: PullRequest,
  lock: HeldLock,
): Promise<Result> {
  const { root } = remote;
  const [publication, files, synced] = await Promise.all([
    readPublication(root, commit),
    publishedFiles(root, commit),
    readSynced(dir, remote),
  ]);
  if (publication.plan !== basename(dir)) throw badPublication(`they are those of ${publication.plan}`);
  assertInside(dir, files.keys());
  assertOwnRefs(publication);

  const journals = await compareJournals({ dir, root }, files);
  if (journals.onlyThere === 0 && (journals.onlyHere > 0 || synced?.commit === commit)) {
    if (synced?.commit !== commit) writeSynced(dir, remote, { commit, publication, stamps: {} });
    return { outcome: journals.onlyHere > 0 ? "ahead" : "current" };
  }

  const change = {
    published: publication,
    before: synced?.publication,
    sparesCheckouts: request.sparesCheckouts,
  };
  const moves = await movesOf(root, change);
  const unpublished = moves.flatMap(({ name, isUnpublished }) => (isUnpublished ? name : []));
  orThrow(objectionTo(request, publication.plan, journals, unpublished));

  const moment = new Date().toISOString().replace(/[-:.]/g, "");
  lock.assertHeld();
  // The work goes first: git may refuse it, and no task may be done here before its work is.
  const asideRefs = await adoptWork(root, change, moves, `refs/dwp/aside/${moment}`);
  const aside = join(dir, ".aside", moment);
  const isDiverged = journals.onlyHere > 0;
  const stamps = await unpackPlan({ dir, root, publication, files, synced, isDiverged, aside, lock });
  writeSynced(dir, remote, { commit, publication, stamps });
  const keptAside = [...(isDirectory(aside) ? [aside] : []), ...asideRefs];
  return { outcome: "pulled", newEvents: journals.onlyThere, keptAside };
}

function objectionTo(
  { remote, setAside }: PullRequest,
  plan: string,
  { onlyHere, shared }: Comparison,
  refs: readonly string[],
): Refusal | undefined {
  if (onlyHere > 0 && shared === 0) {
    return new Refusal({
      kind: "denied",
      code: "different_plan",
      message: `The ${plan} on ${remote} shares no event with the one here: they are two plans with one name.`,
      next: "Move this plan's folder out of the plans folder, and pull again.",
    });
  }
  if (setAside || (onlyHere === 0 && refs.length === 0)) return undefined;
  const local = onlyHere > 0 ? countOf(onlyHere, "event") : `work on ${someOf(refs)}`;
  return new Refusal({
    kind: "denied",
    code: "diverged",
    message: `${plan} has moved on both here and on ${remote}, which lacks this clone's ${local}. Nothing was changed.`,
    next: `To go on from the remote's, and keep a copy of this clone's: dwp plans pull --plan ${plan} --remote ${shellWord(remote)} --set-aside`,
  });
}
