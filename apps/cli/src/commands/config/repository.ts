import { resolve } from "node:path";
import { findRepositoryRoot, isDirectory } from "@dwp/io";
import { Refusal } from "@dwp/wire";
import type { Session } from "../../shell/command.ts";

export const REPO = { value: "DIR", help: "the repository (default: the one around this folder)" } as const;

/** The standard's writer exits 2 for everything that it refuses. */
export const WRITER_EXIT_CODES = { error: 2, system_error: 1 } as const;

export function repositoryOf(repo: string | undefined, session: Session): string {
  return repo === undefined ? findRepositoryRoot(session.cwd) : resolve(session.cwd, repo);
}

/** A mistyped `--repo` must not become a new folder. */
export function existingRepository(repo: string | undefined, session: Session): string {
  const repository = repositoryOf(repo, session);
  if (isDirectory(repository)) return repository;
  throw new Refusal({
    code: "no_repository",
    message: `${repository} is not a folder.`,
    next: "Give --repo the repository's root, or leave it out.",
  });
}
