/* Questions about many objects, each put to one git, since a plan may have hundreds of tasks. */
import { tryGit } from "@dwp/io/git";
import type { Change } from "../model/report.ts";

const TREES = /(?<=^|\0|\n)([0-9a-f]{40,64} [0-9a-f]{40,64})\n/;

/** Each one's id, if the repository has it. */
export async function objectsNamed(root: string, names: readonly string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.replace(/\s/g, "?")}\n`).join("");
  const listing = await tryGit(root, ["cat-file", "--batch-check=%(objectname)"], { input });
  return (listing ?? "").split("\n").map((line) => (/^[0-9a-f]+$/.test(line) ? line : undefined));
}

/**
 * What `git diff-tree` says of each span: nothing, where the repository lacks one of its ends. It is plumbing, so that
 * no setting of the person's changes it or runs a program.
 */
export async function diffsOver(
  root: string,
  spans: readonly Pick<Change, "from" | "to">[],
  flags: readonly string[],
  without: readonly string[] = [],
): Promise<string[]> {
  const trees = await objectsNamed(
    root,
    spans.flatMap(({ from, to }) => [`${from}^{tree}`, `${to}^{tree}`]),
  );
  const pairs = spans.map((_span, at) => trees.slice(2 * at, 2 * at + 2).filter(Boolean));
  const input = pairs.flatMap((pair) => (pair.length === 2 ? `${pair.join(" ")}\n` : [])).join("");
  const paths = [":/", ...without.map((path) => `:(top,exclude,literal)${path}`)];
  const args = ["-c", "core.quotePath=false", "diff-tree", "--stdin", "-r", "-M", ...flags, "--", ...paths];
  const [, ...parts] = ((input && (await tryGit(root, args, { input }))) || "").split(TREES);
  const diffs = new Map(parts.flatMap((part, at) => (at % 2 === 0 ? [[part, parts[at + 1]]] : [])));
  return pairs.map((pair) => diffs.get(pair.join(" "))?.replace(/\n$/, "") ?? "");
}
