/* A branch is looked at several times for each task, and starting git costs more than reading its files. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile, listDir } from "@dwp/io";
import type { Repository } from "./repository.ts";

/**
 * Where a branch is, in the plain case: git keeps it as a file or has none, no checkout stands on it, and there is no
 * ref `absent`. In any other case this says nothing, and git has to be asked.
 */
export function peekAtBranch(
  { commonDir }: Pick<Repository, "commonDir">,
  branch: string,
  absent: string,
): { commit?: string } | undefined {
  const ref = `refs/heads/${branch}`;
  const textOf = (name: string): string => {
    try {
      return readFileSync(join(commonDir, name), "latin1");
    } catch {
      return "";
    }
  };
  const heads = ["HEAD", ...listDir(join(commonDir, "worktrees")).map((name) => `worktrees/${name}/HEAD`)];
  const isPlain =
    !isFile(join(commonDir, "reftable/tables.list")) &&
    !isFile(join(commonDir, absent)) &&
    heads.every((head) => textOf(head).trim() !== `ref: ${ref}`);
  if (!isPlain) return undefined;
  // In this order, because git packs a ref before it deletes its file.
  const [commit, packed] = [textOf(ref).trim(), textOf("packed-refs")];
  const isPacked = (name: string): boolean => packed.includes(` ${name}\n`);
  if (isPacked(absent)) return undefined;
  if (/^[0-9a-f]{40,}$/.test(commit)) return { commit };
  return commit === "" && !isPacked(ref) ? {} : undefined;
}
