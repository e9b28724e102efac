import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commitTree, gitIn, type Repository, type Source } from "./repository.ts";

/** Lends an index that holds `commit`, as the environment in which git will use it. */
export async function withIndexOf<T>(
  source: Source,
  commit: string,
  use: (env: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "dwp-index-"));
  const env = { GIT_INDEX_FILE: join(dir, "index") };
  try {
    await gitIn(source, ["-c", "core.splitIndex=false", "read-tree", commit], { env });
    return await use(env);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** A commit on top of `parent`, with what `edit` does to its index. No ref keeps it, so git collects it in time. */
export function editedCommit(
  repository: Repository,
  parent: string,
  edit: (env: NodeJS.ProcessEnv) => Promise<unknown>,
): Promise<string> {
  return withIndexOf(repository, parent, async (env) => {
    await edit({ ...env, GIT_DIR: repository.gitDir, GIT_WORK_TREE: repository.top });
    const tree = await gitIn(repository, ["write-tree"], { env });
    return commitTree(repository, { tree, parents: [parent], message: "For one run of a check\n" });
  });
}
