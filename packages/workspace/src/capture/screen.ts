/* What may not enter a commit, whatever the plan allows: secrets, and files that no git host would take. */
import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { secretsInFile } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import { isDotenv } from "../file-kinds.ts";
import { gitOnFiles } from "../git/checkout-git.ts";
import { entryIn, pathIn } from "../git/names.ts";
import { preparedOf } from "../prepare/prepared.ts";
import type { Workspace } from "../workspace.ts";

export const LARGEST_FILE_MIB = 50;

export interface Objection {
  readonly cause: "scope" | "secret" | "size" | "submodule";
  /** Completes a sentence that begins with the file's name. */
  readonly detail: string;
}

/** Gives a judge of new and edited files. A secret that `base` holds already is not the agent's doing. */
export function screenFor(
  workspace: Workspace,
  base: string,
  env: NodeJS.ProcessEnv,
): (name: string) => Promise<Objection | undefined> {
  const { path, repository } = workspace;
  const known = { ...env, ...dotenvValues(workspace) };
  const isInBase = async (secret: string): Promise<boolean> =>
    (await tryGit(repository.top, ["grep", "--quiet", "-F", "-f", "-", base, "--"], { input: secret })) !==
    undefined;
  return async (name) => {
    const entry = entryIn(path, name);
    if (!entry?.isFile()) return undefined;
    if (entry.size > LARGEST_FILE_MIB * 1024 ** 2) {
      const filter = await gitOnFiles(workspace, ["check-attr", "-z", "--stdin", "filter"], {
        names: [name],
      });
      const detail = `is larger than ${LARGEST_FILE_MIB} MiB, and not in Git LFS`;
      return filter.endsWith("\0lfs\0") ? undefined : { cause: "size", detail };
    }
    for (const { label, text } of secretsInFile(readFileSync(pathIn(path, name), "latin1"), known))
      if (!(await isInBase(text))) return { cause: "secret", detail: `holds ${label}` };
    return undefined;
  };
}

/** The person's own `.env` files, which a workspace gets a copy of. */
function dotenvValues(workspace: Workspace): Record<string, string> {
  const { top } = workspace.repository;
  const files = (preparedOf(workspace)?.copied ?? []).filter(
    (name) => isDotenv(name) && entryIn(top, name)?.isFile(),
  );
  return Object.assign({}, ...files.map((name) => parseEnv(readFileSync(pathIn(top, name), "utf8"))));
}
