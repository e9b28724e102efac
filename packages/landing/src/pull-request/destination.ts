/* A branch on the remote that only dwp has pushed to, and the pull request for it. */

import { git, tryGit } from "@dwp/io/git";
import { landingPushed } from "@dwp/ledger/internal";
import { landingsOf, planReviewOf } from "@dwp/ledger/queries";
import { buildReport } from "@dwp/report/document";
import { countOf, Refusal, someOf } from "@dwp/wire";
import { quotedOutput } from "@dwp/wire/internal";
import { shellWord } from "@dwp/wire/shell";
import { branchOf, fetchFrom, personsGit } from "@dwp/workspace/internal";
import type { Destination, Proven } from "../destination.ts";
import { recordLanding } from "../faults.ts";
import { goalOf, subjectFor } from "../messages/drafts.ts";
import type { Landing, LandResult } from "../request.ts";
import { createPullRequest, findPullRequest, type Proposal, updatePullRequest } from "./gh.ts";
import { pullRequestText, withOurText } from "./text.ts";

interface Place extends Proposal {
  readonly remote: string;
  /** Where the branch is on the remote, if it is there. */
  readonly pushed: string | undefined;
}

export async function intoPullRequest(landing: Landing, onto: string): Promise<Destination> {
  const { plan, repository, request } = landing;
  const remote = await remoteOf(landing, onto);
  const pushes = landingsOf(plan).pushes.filter((push) => push.remote === remote);
  const branch = request.pullRequest?.branch ?? pushes.at(-1)?.branch ?? branchOf(plan, "pr");
  await assertBranchName(landing, branch);
  const heads = await remoteHeads(landing, remote, [onto, branch]);
  const base = heads.get(onto);
  if (base === undefined) {
    throw new Refusal({
      code: "no_such_branch",
      message: `${remote} has no branch ${onto} for a pull request to go into.`,
      next: `Name one with --onto, or: git push ${shellWord(remote)} ${shellWord(onto)}`,
    });
  }
  await fetchFrom(repository, remote, `refs/heads/${onto}`);
  // With several remotes gh might pick another, so it is given the URL. A single one it resolves itself, SSH aliases included.
  const isOnly = (await git(repository.top, ["remote"])) === remote;
  const url = isOnly ? undefined : await git(repository.top, ["remote", "get-url", "--", remote]);
  const place = { remote, url, onto, branch, pushed: heads.get(branch) };
  return {
    base,
    branch,
    async assertOpen(): Promise<void> {
      const isOurs = pushes.some((push) => push.branch === branch && push.commit === place.pushed);
      if (place.pushed !== undefined && !isOurs) throw notOurs(place);
      await findPullRequest(landing, place);
    },
    deliver: (proven) => deliver(landing, place, proven),
  };
}

async function deliver(
  landing: Landing,
  place: Place,
  proven: Proven,
): Promise<Pick<LandResult, "notes" | "pullRequest">> {
  const { branch, onto, remote } = place;
  await push(landing, place, proven.head);
  // The report's own `review` may be that of a single task.
  const report = { ...(await buildReport(landing.ref)), review: planReviewOf(landing.plan) ?? null };
  const text = pullRequestText(report, { ...proven, onto }, landing.ref.env);
  const open = await findPullRequest(landing, place);
  if (open) await updatePullRequest(landing, open, withOurText(open.body, text));
  const paths = proven.commits.flatMap((commit) => commit.paths);
  const { subject: title } = subjectFor(landing, proven.manner, goalOf(landing), paths);
  const url = open?.url ?? (await createPullRequest(landing, place, { title, body: withOurText("", text) }));
  const own = proven.commits.filter(({ tasks }) => tasks.length === 0).length;
  return {
    pullRequest: { url, branch, isNew: !open },
    notes: own > 0 ? [`It includes ${countOf(own, "commit")} of your own that ${remote}/${onto} lacks.`] : [],
  };
}

/** With the person's hooks, since Git LFS uploads in one. The lease fails if anybody has pushed since we looked. */
async function push(landing: Landing, { remote, branch, pushed = "" }: Place, commit: string): Promise<void> {
  const { ref, repository, request, say } = landing;
  say(`pushing ${branch} to ${remote}`);
  await recordLanding(landing, landingPushed.draft({ remote, branch, commit }));
  const flags = ["--no-follow-tags", `--force-with-lease=refs/heads/${branch}:${pushed}`];
  const args = ["push", ...flags, "--", remote, `${commit}:refs/heads/${branch}`];
  const { isOk, said } = await personsGit(repository.top, args, { env: ref.env, signal: request.signal });
  if (isOk) return;
  throw new Refusal({
    code: "push_failed",
    message: `Git could not push ${branch} to ${remote}:\n${quotedOutput(said)}`,
    next: "See to that, then: dwp land --pr",
  });
}

async function remoteOf({ repository: { top }, request }: Landing, onto: string): Promise<string> {
  const remotes = (await git(top, ["remote"])).split("\n").filter(Boolean);
  const asked = request.pullRequest?.remote;
  const usual = [
    await tryGit(top, ["config", `branch.${onto}.remote`]),
    "origin",
    remotes.length === 1 && remotes[0],
  ];
  const remote = (asked === undefined ? usual : [asked]).find((name) => name && remotes.includes(name));
  if (remote) return remote;
  throw new Refusal({
    code: "no_remote",
    message: `A pull request needs ${asked === undefined ? "a remote" : `the remote ${asked}`}, and this repository has ${someOf(remotes) || "none"}.`,
    next: remotes.length > 0 ? "dwp land --pr --remote NAME" : "git remote add origin URL",
  });
}

async function remoteHeads(
  { repository, request }: Landing,
  remote: string,
  names: readonly string[],
): Promise<Map<string, string>> {
  const args = ["ls-remote", "--", remote, ...names.map((name) => `refs/heads/${name}`)];
  const listing = await git(repository.top, args, { signal: request.signal });
  return new Map(
    Array.from(listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm), ([, id = "", name = ""]) => [name, id]),
  );
}

async function assertBranchName({ repository }: Landing, branch: string): Promise<void> {
  if ((await tryGit(repository.top, ["check-ref-format", "--branch", branch])) === branch) return;
  throw new Refusal({
    kind: "usage",
    code: "no_such_branch",
    message: `Git does not allow '${branch}' as the name of a branch.`,
    next: "dwp land --pr --branch NAME",
  });
}

function notOurs({ remote, branch }: Place): Refusal {
  return new Refusal({
    code: "branch_not_ours",
    message: `${branch} on ${remote} has commits that this plan did not push, so dwp will not replace it.`,
    next: "Use another: dwp land --pr --branch NAME",
  });
}
