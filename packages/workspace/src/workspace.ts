/* Where workspaces lie, and what dwp remembers of each. */
import { basename, dirname, join, resolve } from "node:path";
import { resolveInside, stateHome } from "@dwp/io";
import { sha256 } from "@dwp/wire";
import * as z from "zod/mini";
import type { Repository } from "./git/repository.ts";
import { type ContentOf, storedFile } from "./stored.ts";

/** A private checkout. Naming one creates nothing. */
export interface Workspace {
  readonly repository: Repository;
  /** The plan that it serves. */
  readonly plan: string;
  /** Holds the checkout, and beside it dwp's index and notes. */
  readonly dir: string;
  /** The top of the checkout. It has the name of the person's, which some tools go by. */
  readonly path: string;
  /** Its counterpart of the plan's root. */
  readonly cwd: string;
  /** Where files go that would otherwise be lost. */
  readonly aside: string;
}

export interface Shelf extends Pick<Workspace, "repository" | "plan" | "aside"> {
  readonly dir: string;
}

const noteFile = storedFile("dwp/workspace/v1", () => ({
  /** The task, or the delegation, for which it was checked out. */
  owner: z.string(),
  branch: z.string(),
  /** The commit that the owner's work is built on. */
  base: z.string(),
  /** The commit that holds the owner's work, as of the checkout or the last capture. */
  work: z.string(),
  /** When it was ready, in milliseconds. What changed later is not dwp's doing. */
  ready_at: z.number(),
  /** The latest run of an agent in it. Without one, it holds nobody's work. */
  run: z.optional(z.string()),
  /** It may hold something that `work` lacks, so it is not given to another task. */
  holds_more: z.optional(z.boolean()),
  /** Whatever `work` lacks is new files, which a checkout of another commit can carry along. */
  only_new_files: z.optional(z.boolean()),
}));

export type Note = ContentOf<typeof noteFile>;

/** A plan's place for workspaces. Never inside the repository: node, pnpm and cargo look in every folder above their own. */
export function shelfOf(repository: Repository, plan: string, env: NodeJS.ProcessEnv): Shelf {
  const { top } = repository;
  // The folder keeps its name, because people have told their agent CLIs to trust it.
  const usual = join(stateHome(env), "dwp/worktrees", sha256(top).slice(0, 12));
  const dir = join(resolveInside(top, usual) ? `${top}.worktrees` : usual, plan);
  return { repository, plan, dir, aside: join(dir, "aside") };
}

export function workspaceOn({ repository, plan, dir: shelf, aside }: Shelf, name: string): Workspace {
  const dir = join(shelf, name);
  const path = join(dir, "checkout", basename(repository.top) || "root");
  return { repository, plan, dir, path, cwd: resolve(path, repository.prefix), aside };
}

/** The workspace whose checkout is at `path`. */
export function workspaceAt(repository: Repository, plan: string, path: string): Workspace {
  const dir = dirOf(path);
  const aside = join(dirname(dir), "aside");
  return { repository, plan, dir, path, cwd: resolve(path, repository.prefix), aside };
}

export const dirOf = (path: string): string => dirname(dirname(path));

/** None while the workspace is being checked out, when it holds nothing that has not been saved. */
export function noteOf({ dir }: Pick<Workspace, "dir">): Note | undefined {
  return noteFile.read(notePath(dir));
}

export function writeNote({ dir }: Workspace, note: Note): void {
  noteFile.write(notePath(dir), note);
}

export const notePath = (dir: string): string => join(dir, "workspace.json");

/** Says that an agent is about to work there. From now on, nothing in it is thrown away. */
export function lend(workspace: Workspace, run: string): void {
  writeNote(workspace, { ...(noteOf(workspace) as Note), run, holds_more: true, only_new_files: false });
}
