/* What a pull brought in during an attempt is other people's work. */
import { git, tryGit } from "@dwp/io/git";
import type { Plan } from "../plans/open.ts";
import { treeChanges } from "./tree.ts";

/** How a reflog words the making of a commit in this clone. */
const MADE_HERE =
  /^(commit|cherry-pick|revert|am)\b|\((pick|reword|edit|squash|fixup|continue)\)|: Merge made by/;
const FETCHED = /^(fetch|pull)\b/;

/**
 * The paths that are in `tree` just as upstream's commits since `start` left them. Those are the commits that a fetch
 * brought to a remote's branch, so pushing one's own commit and pulling it back excuses nothing.
 */
export async function pulledPaths(plan: Plan, start: string | undefined, tree: string): Promise<Set<string>> {
  const { root } = plan;
  const gained = start ? await linesOf(root, ["rev-list", "--parents", `${start}..HEAD`]) : [];
  if (gained.length === 0) return new Set();
  const parentsOf = new Map(
    gained.map((line) => line.split(" ")).map(([id = "", ...parents]) => [id, parents]),
  );
  const fetched = await reflogged(root, "--remotes", FETCHED);
  if (fetched.length === 0) return new Set();

  const reached = await git(root, ["rev-list", "--stdin"], {
    input: [...fetched, `^${start}`, ""].join("\n"),
  });
  const arrived = reached.split("\n").filter((id) => parentsOf.has(id));
  const belowAnother = new Set(arrived.flatMap((id) => parentsOf.get(id) ?? []));
  const ours = new Set(await reflogged(root, "HEAD", MADE_HERE));
  const [theirPaths, ourPaths] = await Promise.all([
    pathsChangedBy(
      root,
      arrived.filter((id) => !ours.has(id)),
    ),
    pathsChangedBy(
      root,
      arrived.filter((id) => ours.has(id)),
    ),
  ]);

  const pulled = new Set<string>();
  for (const tip of arrived.filter((id) => !belowAnother.has(id))) {
    const since = await treeChanges(plan, tip, tree);
    const differing = new Set(since?.map(({ path }) => path) ?? theirPaths);
    for (const path of theirPaths) if (!differing.has(path) && !ourPaths.has(path)) pulled.add(path);
  }
  return pulled;
}

async function reflogged(root: string, refs: string, action: RegExp): Promise<string[]> {
  const entries = await linesOf(root, [
    "log",
    "--walk-reflogs",
    "--no-show-signature",
    "--format=%H %gs",
    refs,
    "--",
  ]);
  return entries.flatMap((entry) => {
    const [id = "", ...words] = entry.split(" ");
    return action.test(words.join(" ")) ? [id] : [];
  });
}

/** From the plan's root. A merge counts for what it changed beyond its parents. */
async function pathsChangedBy(root: string, commits: readonly string[]): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  const flags = [
    "--stdin",
    "-r",
    "-c",
    "-z",
    "--root",
    "--no-commit-id",
    "--name-only",
    "--no-renames",
    "--relative",
  ];
  const listing = await git(root, ["diff-tree", ...flags], { input: `${commits.join("\n")}\n` });
  return new Set(listing.split("\0").filter(Boolean));
}

async function linesOf(root: string, args: readonly string[]): Promise<string[]> {
  return (await tryGit(root, args))?.split("\n").filter(Boolean) ?? [];
}
