import { isAbsolute, relative, resolve } from "node:path";
import { isFile } from "@dwp/io";
import { tryGit } from "@dwp/io/git";

/** Makes a relative program absolute unless git tracks it, because an agent starts in a worktree with tracked files only. */
export async function anchorProgram(
  [program, ...words]: readonly string[],
  cwd: string,
  root: string,
): Promise<string[]> {
  if (program === undefined) return [];
  if (!program.includes("/") || /^[/~]/.test(program)) return [program, ...words];
  const path = resolve(cwd, program);
  const isTracked = await tryGit(root, ["ls-files", "--", path]);
  return [isTracked ? `./${relative(root, path)}` : path, ...words];
}

/** Warns of a script such as that in `node agent.js`. An argument may mean anything, so none is rewritten. */
export async function untrackedScriptWarnings(
  [, ...words]: readonly string[],
  root: string,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const word of words.filter((one) => /^[\w./-]{1,255}$/.test(one) && !isAbsolute(one))) {
    const path = resolve(root, word);
    if (isFile(path) && (await tryGit(root, ["ls-files", "--", path])) === "")
      warnings.push(
        `git does not track ${word}, so a worktree will lack it. Commit it, or name it as ${path}`,
      );
  }
  return warnings;
}
