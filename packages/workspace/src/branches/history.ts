/* Whether a branch still holds a task's work, after whatever the person has done to its history. */
import { gitBytes, tryGit } from "@dwp/io/internal";
import { gitIn, type Source } from "../git/repository.ts";
import { withIndexOf } from "../git/scratch-index.ts";

/**
 * Of these merges, oldest first, the ones whose work is in none of the `heads`. A squash or a rebase keeps the work
 * and not the commit, so work counts as missing only if its patch could still be applied. A merge that this repository
 * does not have cannot be judged.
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
  const missing: string[] = [];
  for (const merge of candidates) {
    const flags = ["--patch", "--binary", "--no-renames", "--ignore-submodules=none"];
    const patch = await gitBytes(source.top, ["diff-tree", ...flags, `${merge}^`, merge, "--"]);
    const fits = (commit: string): Promise<boolean> => applies(source, patch, commit);
    let isAbsent = true;
    for (const head of heads) isAbsent &&= await fits(head);
    // Work that a later task undid is absent from the result too.
    const newest = candidates.at(-1) as string;
    if (isAbsent && (newest === merge || !(await fits(newest)))) missing.push(merge);
  }
  return missing;
}

function applies(source: Source, input: Buffer, commit: string): Promise<boolean> {
  const check = ["apply", "--cached", "--check", "--whitespace=nowarn"];
  return withIndexOf(
    source,
    commit,
    async (env) => (await tryGit(source.top, check, { env, input })) !== undefined,
  );
}
