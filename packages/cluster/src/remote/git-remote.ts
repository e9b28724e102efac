/* The names that dwp uses on a git remote, and the git commands that reach it. */
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listDir } from "@dwp/io";
import { type GitOptions, git, tryGit } from "@dwp/io/git";
import { gitComplaint } from "@dwp/io/internal";
import { isRefusal, Refusal, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";

export interface Remote {
  readonly root: string;
  /** As `git remote` lists it. */
  readonly name: string;
}

const NETWORK = { timeoutSeconds: 120 };
const UPLOAD_SECONDS = 3600;
const PAUSES_SECONDS = [1, 2, 4, 8];
const NOT_ATOMIC = "does not support --atomic";
const RECORDS = "refs/dwp/records/";
/** The user's push settings are meant for their own branches. */
const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const LFS_SETTINGS = [
  // Locks guard the person's branches, and asking about them can write to the repository's settings.
  "lfs.locksverify=false",
  // A file that this clone never downloaded was uploaded by the machine that made it.
  "lfs.allowincompletepush=true",
].flatMap((setting) => ["-c", setting]);
const FETCH = [
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-auto-gc",
  "--refmap=",
];

export const recordsRef = (plan: string): string => `${RECORDS}${plan}`;
export const workRef = (plan: string): string => `refs/dwp/work/${plan}`;
export const laneRef = (plan: string, run: string): string => `refs/dwp/lanes/${plan}/${run}`;
/** In this clone: what it last fetched or meant to push. */
export const trackingRef = ({ name }: Remote, what: string): string => `refs/dwp/remotes/${name}/${what}`;

export async function openRemote(root: string, name: string): Promise<Remote> {
  const known = (await tryGit(root, ["remote"]))?.split("\n").filter(Boolean) ?? [];
  if (known.includes(name)) return { root, name };
  throw new Refusal({
    code: "unknown_remote",
    message: `${root} has no git remote named ${JSON.stringify(name)}${known.length > 0 ? `, only ${someOf(known)}` : ""}.`,
    next: known[0] ? `Pass --remote ${shellWord(known[0])}.` : "git remote add origin URL",
  });
}

export async function publishedPlans(remote: Remote): Promise<string[]> {
  const listing = await reach(remote, ["ls-remote", "--", remote.name, `${RECORDS}*`]);
  return Array.from(listing.matchAll(/\trefs\/dwp\/records\/(PLAN_\w+)$/gm), ([, name = ""]) => name);
}

/** Copies one ref, and gives its commit. Nothing if the remote has no such ref. */
export async function fetchRef(remote: Remote, from: string, to: string): Promise<string | undefined> {
  try {
    await reach(remote, [...FETCH, "--", remote.name, `+${from}:${to}`]);
  } catch (error) {
    if (gitComplaint(error).includes("couldn't find remote ref")) return undefined;
    throw error;
  }
  return git(remote.root, ["rev-parse", to]);
}

/**
 * Moves every ref or none; an empty commit deletes. With `ifStill`, only while that ref holds that commit, or none.
 * A remote that cannot move refs together gets that ref last, so that it never names work which did not arrive.
 */
export async function pushRefs(
  remote: Remote,
  commits: Readonly<Record<string, string>>,
  ifStill?: { ref: string; commit: string | undefined },
): Promise<void> {
  const lease = ifStill ? [`--force-with-lease=${ifStill.ref}:${ifStill.commit ?? ""}`] : [];
  const push = (refs: readonly string[], ...flags: string[]): Promise<string> => {
    // A plus sign would override the lease.
    const specs = refs.map((ref) => `${ref === ifStill?.ref ? "" : "+"}${commits[ref]}:${ref}`);
    return reach(remote, [...PUSH, ...flags, ...lease, "--", remote.name, ...specs]);
  };
  const refs = Object.keys(commits);
  await uploadLargeFiles(remote, commits);
  try {
    await push(refs, ...(refs.length > 1 ? ["--atomic"] : []));
  } catch (error) {
    if (!gitComplaint(error).includes(NOT_ATOMIC)) throw error;
    // The dry run tests the lease, so that a deposed lead moves no other ref either.
    if (ifStill) await push([ifStill.ref], "--dry-run");
    await push(refs.filter((ref) => ref !== ifStill?.ref));
    if (ifStill) await push([ifStill.ref]);
  }
}

/** Does what Git LFS's `pre-push` hook would, since no hook runs. Without it the remote would get only pointers. */
async function uploadLargeFiles(remote: Remote, commits: Readonly<Record<string, string>>): Promise<void> {
  const input = Object.entries(commits)
    .flatMap(([ref, commit]) => (commit ? `${commit} ${commit} ${ref} ${"0".repeat(commit.length)}\n` : []))
    .join("");
  if (input === "" || !(await hasLargeFiles(remote.root))) return;
  const args = [...LFS_SETTINGS, "lfs", "pre-push", remote.name];
  await reach(remote, args, { input, timeoutSeconds: UPLOAD_SECONDS });
}

async function hasLargeFiles(root: string): Promise<boolean> {
  const [gitDir, storage] = await Promise.all([
    git(root, ["rev-parse", "--git-common-dir"]),
    git(root, ["config", "--type=path", "--default=lfs", "lfs.storage"]),
  ]);
  return listDir(resolve(root, gitDir, storage, "objects")).length > 0;
}

/** Sees a short outage through. */
export async function patiently<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (const seconds of PAUSES_SECONDS) {
    try {
      return await attempt();
    } catch (error) {
      if (!isRefusal(error, "remote_unreachable") || signal?.aborted) throw error;
      await sleep(seconds * 1000, undefined, { signal }).catch(() => {});
    }
  }
  return attempt();
}

async function reach(
  { root, name }: Remote,
  args: readonly string[],
  options: GitOptions = {},
): Promise<string> {
  try {
    return await git(root, ["-c", `remote.${name}.mirror=false`, ...args], { ...NETWORK, ...options });
  } catch (cause) {
    if (!isRefusal(cause, "git_failed")) throw cause;
    throw new Refusal({
      code: "remote_unreachable",
      message: `The remote ${name} could not be reached, or said no. ${cause.message}`,
      next: `See that \`git ls-remote ${shellWord(name)}\` answers without a prompt and that you may push to refs/dwp/, then run the command again.`,
      cause,
    });
  }
}
