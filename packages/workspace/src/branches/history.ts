/* Whether a branch still holds a task's work, after whatever the person has done to its history. */
import { gitBytes, tryGit } from "@dwp/io/git";
import { changesBetween } from "../git/changes.ts";
import { textOf } from "../git/names.ts";
import { gitIn, type Source } from "../git/repository.ts";
import { withIndexOf } from "../git/scratch-index.ts";

/** How many commits to a task's files, and how many of those files, are searched for its work. */
const MOST_SEARCHED = 100;

/**
 * Of these merges, oldest first, the ones whose work is in the history of none of the `heads`. A squash or a rebase keeps
 * the work and not the commit, so work counts as missing only if its patch could still be applied. A merge that this
 * repository does not have cannot be judged.
 */
export async function missingMerges(
  source: Source,
  merges: readonly string[],
  heads: readonly string[],
): Promise<string[]> {
  if (merges.length === 0) return [];
  const input = [...merges, ...heads.map((head) => `^${head}`)].map((line) => `${line}\n`).join("");
  const unreached = new Set(
    (await gitIn(source, ["rev-list", "--ignore-missing", "--stdin"], { input })).split("\n"),
  );
  const candidates = merges.filter((merge) => unreached.has(merge));
  const result = candidates.at(-1);
  const patches = new Map<string, Buffer>();
  for (const merge of candidates) {
    const flags = ["--patch", "--binary", "--no-renames", "--ignore-submodules=none"];
    const patch = await gitBytes(source.top, ["diff-tree", ...flags, `${merge}^`, merge, "--"]);
    // Work that a later task undid is absent from the result too.
    const isUndone =
      merge !== result && (await applicable(source, new Map([[merge, patch]]), result ?? merge)).length > 0;
    if (!isUndone) patches.set(merge, patch);
  }
  let missing = [...patches.keys()];
  const search = async (commits: readonly string[]): Promise<void> => {
    for (const commit of commits) {
      const lacking = missing.length > 0 ? await applicable(source, patches, commit) : [];
      missing = missing.filter((merge) => lacking.includes(merge));
    }
  };
  await search(heads);
  // The person may have moved or deleted a task's files after taking its work in.
  for (const merge of [...missing])
    if (missing.includes(merge)) await search(await commitsToFilesOf(source, merge, heads));
  return missing;
}

/** The commits of `heads` that came after what the merge was built on, and that change its files. */
async function commitsToFilesOf(source: Source, merge: string, heads: readonly string[]): Promise<string[]> {
  const files = (await changesBetween(source, `${merge}^`, merge)).slice(0, MOST_SEARCHED);
  const paths = files.map(({ name }) => `:(literal)${textOf(name)}`);
  const range = ["--reverse", `--max-count=${MOST_SEARCHED}`, ...heads, `^${merge}^`];
  return (await gitIn(source, ["rev-list", ...range, "--", ...paths])).split("\n").filter(Boolean);
}

/** Applies the patches one after another, since one may build on another, and names those that fit. */
function applicable(source: Source, patches: ReadonlyMap<string, Buffer>, commit: string): Promise<string[]> {
  return withIndexOf(source, commit, async (env) => {
    const fitting: string[] = [];
    for (const [merge, input] of patches) {
      const applied = await tryGit(source.top, ["apply", "--cached", "--whitespace=nowarn"], { env, input });
      if (applied !== undefined) fitting.push(merge);
    }
    return fitting;
  });
}
