/* Makes a workspace, new or used, hold one commit and be ready for it. */
import { mkdirSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { explained } from "@dwp/io";
import type { Refusal } from "@dwp/wire";
import { carryingNewFiles } from "./carry.ts";
import { isCache } from "./file-kinds.ts";
import { indexOf, listFiles, readTree, shareIndex } from "./git/checkout-git.ts";
import { childrenOf, entryIn, foldersOf, isWithin, pathIn } from "./git/names.ts";
import { type Head, settingsOf, writePrivateRepository } from "./git/private-repository.ts";
import { checkOutSubmodules } from "./git/submodules.ts";
import { isStillPrepared, prepare, restore } from "./prepare/prepare.ts";
import { preparedOf, preparedPath } from "./prepare/prepared.ts";
import type { Supplies } from "./prepare/supplies.ts";
import { type Saved, vacate } from "./save.ts";
import { type Workspace, writeNote } from "./workspace.ts";

export interface CheckoutRequest extends Required<Pick<Head, "commit" | "branch">>, Pick<Head, "branches"> {
  readonly owner: string;
  /** What the owner's work is built on, if `commit` holds some of that work. */
  readonly base?: string;
  /** The head of the owner's branch, if `commit` holds files that have yet to be judged. */
  readonly work?: string;
  /** Without them it has the commit's files and no more, which is enough for a reader. */
  readonly supplies?: Supplies;
  /** Keeps what tools installed or compiled since it was prepared. An agent gains time by that; a check might be misled. */
  readonly keepsCaches?: boolean;
  /** The new files that this owner's agent left, and that are in no commit, are there afterwards too. */
  readonly carriesNewFiles?: boolean;
  readonly signal?: AbortSignal;
  /** Hears of what the workspace's last owner had left. */
  onSaved?(saved: Saved): void;
  /** Hears of each `setup` command as it starts, and of none once the last has ended. */
  onSetup?(command?: string): void;
}

/** Gives the failure of `setup`, if it fails. The workspace can be used even then. */
export function checkOut(workspace: Workspace, request: CheckoutRequest): Promise<Refusal | undefined> {
  const replace = (): Promise<Refusal | undefined> => replaceFiles(workspace, request);
  return request.carriesNewFiles ? carryingNewFiles(workspace, request, replace) : replace();
}

async function replaceFiles(workspace: Workspace, request: CheckoutRequest): Promise<Refusal | undefined> {
  const { repository, path, cwd } = workspace;
  const { owner, commit, branch, base = commit, work = commit, supplies, signal, onSetup } = request;
  for (const saved of await vacate(workspace)) request.onSaved?.(saved);

  const earlier = preparedOf(workspace);
  const isUsable = earlier && supplies && (await isStillPrepared(workspace, earlier, supplies, commit));
  const prepared = isUsable ? earlier : undefined;
  if (!prepared) rmSync(preparedPath(workspace), { force: true });
  const kept = prepared ? [...prepared.made, ...prepared.copied] : [];
  await writeFiles(workspace, commit, { kept, keepsCaches: prepared !== undefined && request.keepsCaches });
  await writePrivateRepository(
    repository,
    path,
    request,
    prepared?.settings || (await settingsOf(repository, commit)),
  );
  shareIndex(workspace);
  await checkOutSubmodules(repository, path, commit);
  mkdirSync(cwd, { recursive: true });

  if (prepared) await restore(workspace, prepared);
  const failure =
    supplies && !prepared ? await prepare(workspace, supplies, { commit, signal, onSetup }) : undefined;
  writeNote(workspace, { owner, branch, base, work, ready_at: Date.now() });
  return failure;
}

async function writeFiles(
  workspace: Workspace,
  commit: string,
  { kept, keepsCaches }: { kept: readonly string[]; keepsCaches?: boolean },
): Promise<void> {
  const { path } = workspace;
  explained("write", path, () => mkdirSync(path, { recursive: true }));
  const isNew = childrenOf(path, "").length === 0;
  if (isNew) rmSync(indexOf(workspace), { force: true });
  await readTree(workspace, commit, "-u");
  if (isNew) return;
  const untracked = await listFiles(workspace, ["--others", "--directory"]);
  const ignored =
    keepsCaches && untracked.some((name) => !kept.includes(name))
      ? await listFiles(workspace, ["--others", "--ignored", "--exclude-standard", "--directory"])
      : [];
  const spared = [...kept, ...ignored.filter(isCache)];
  await sweep(path, untracked, new Set(spared), new Set(spared.flatMap(foldersOf)));
}

/** Deletes the untracked files and folders that are neither `spared` nor `around` one that is. */
async function sweep(
  path: string,
  untracked: readonly string[],
  spared: ReadonlySet<string>,
  around: ReadonlySet<string>,
): Promise<void> {
  for (const name of untracked.filter((name) => !isWithin(spared, name))) {
    const inside = around.has(name) && entryIn(path, name)?.isDirectory() && childrenOf(path, name);
    if (inside)
      await sweep(
        path,
        inside.map((child) => `${name}/${child.name}`),
        spared,
        around,
      );
    else await rm(pathIn(path, name), { recursive: true, force: true });
  }
}
