/* What preparing a workspace left in it, and what that depended on. None of it is an agent's work. */
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { entryIn, pathIn } from "../git/names.ts";
import { type ContentOf, storedFile } from "../stored.ts";
import type { Workspace } from "../workspace.ts";

const names = (): z.ZodMiniReadonly<z.ZodMiniArray<z.ZodMiniString>> => z.readonly(z.array(z.string()));

const preparedFile = storedFile("dwp/workspace-prepared/v1", () => ({
  /** Of the recipe and the person's files. Empty if `setup` did not succeed. */
  digest: z.string(),
  commit: z.string(),
  reads: z.optional(z.object({ files: names(), folders: z.record(z.string(), z.boolean()) })),
  /** The ignored files and folders that came from the person's checkout. */
  copied: names(),
  /** The ignored ones, and the caches, that `setup` made. */
  made: names(),
  /** The other files that `setup` made, changed or deleted. Each has its copy in `leftoversOf`, unless it is deleted. */
  leftovers: names(),
  /** The person's virtualenv, of which it has a copy. */
  virtualenv: z.optional(z.string()),
  /** The text of its `.git/config`, to which `setup` may have added. */
  settings: z.string(),
}));

export type Prepared = ContentOf<typeof preparedFile>;

type WorkspaceFolder = Pick<Workspace, "dir">;

export const preparedPath = ({ dir }: WorkspaceFolder): string => join(dir, "prepared.json");
export const leftoversOf = ({ dir }: WorkspaceFolder): string => join(dir, "leftovers");
export const virtualenvOf = ({ dir }: WorkspaceFolder): string => join(dir, "venv");

export function preparedOf(workspace: WorkspaceFolder): Prepared | undefined {
  return preparedFile.read(preparedPath(workspace));
}

export function writePrepared(workspace: WorkspaceFolder, prepared: Prepared): void {
  preparedFile.write(preparedPath(workspace), prepared);
}

/** Whether one of `setup`'s leftovers is still as `setup` left it. */
export function isAsLeft(workspace: Workspace, name: string): boolean {
  const [now, then] = [contentOf(workspace.path, name), contentOf(leftoversOf(workspace), name)];
  return now && then ? now.equals(then) : now === then;
}

function contentOf(folder: string, name: string): Buffer | undefined {
  const entry = entryIn(folder, name);
  if (entry?.isSymbolicLink()) return readlinkSync(pathIn(folder, name), "buffer");
  return entry?.isFile() ? readFileSync(pathIn(folder, name)) : undefined;
}
