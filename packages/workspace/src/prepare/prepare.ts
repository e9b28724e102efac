/* Makes a checkout able to run checks, from nothing or from what its last preparation left. */
import { appendFileSync, copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { readlink, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isFile, redactSecrets } from "@dwp/io";
import { captureProcess, inShell, sandboxAround } from "@dwp/io/process";
import { digestOf, Refusal } from "@dwp/wire";
import { isCache } from "../file-kinds.ts";
import { changesBetween } from "../git/changes.ts";
import { gitOnFiles, listFiles, shareIndex } from "../git/checkout-git.ts";
import { entryIn, foldersOf, isWithin, pathIn, rawOf } from "../git/names.ts";
import type { Workspace } from "../workspace.ts";
import { copyMoved, type Move } from "./copy.ts";
import { workspaceEnv } from "./environment.ts";
import { leftoversOf, type Prepared, preparedPath, virtualenvOf, writePrepared } from "./prepared.ts";
import { writePythonRedirect } from "./python.ts";
import { changesInputs, watchReads } from "./reads.ts";
import type { Recipe, Supplies } from "./supplies.ts";

const SETUP_SECONDS = 1800;
const TAIL_KEPT = 4096;
const IN_A_WORKSPACE =
  "It ran in a fresh workspace, which has none of your ignored folders unless `copy` lists them. Fix the command, or what it needs, and try again.";

/** Whether what was prepared serves for `commit` too. */
export async function isStillPrepared(
  { repository, path }: Workspace,
  prepared: Prepared,
  supplies: Supplies,
  commit: string,
): Promise<boolean> {
  if (prepared.digest !== digestOfSupplies(supplies)) return false;
  if (!supplies.recipe.setup?.length) return true;
  if (prepared.made.some((name) => !entryIn(path, name))) return false;
  const changes = await changesBetween(repository, prepared.commit, commit).catch(() => undefined);
  const left = new Set([...prepared.leftovers, ...prepared.made]);
  return (
    changes !== undefined &&
    !changesInputs(prepared.reads, changes) &&
    !changes.some(({ name }) => isWithin(left, name))
  );
}

/** Puts back the copies and the leftovers that checking out again has removed. */
export async function restore(workspace: Workspace, prepared: Prepared): Promise<void> {
  const { path } = workspace;
  const missing = prepared.copied.filter((name) => !entryIn(path, name));
  if (missing.length > 0) {
    // A copy that a crash cuts short must not be taken for whole.
    await rm(preparedPath(workspace));
    await copyIn(workspace, missing, prepared.virtualenv);
    writePrepared(workspace, prepared);
  }
  for (const name of prepared.leftovers) {
    await rm(pathIn(path, name), { force: true });
    await copyLeftover(leftoversOf(workspace), path, name);
  }
  finish(workspace, prepared);
}

/** Copies and runs `setup` in a checkout that holds nothing but `commit`. Gives the failure of `setup`, if it fails. */
export async function prepare(
  workspace: Workspace,
  supplies: Supplies,
  { commit, signal, onSetup }: { commit: string; signal?: AbortSignal; onSetup?(command?: string): void },
): Promise<Refusal | undefined> {
  const { repository, path, cwd } = workspace;
  const { recipe, virtualenv } = supplies;
  const { setup = [], shell, folder, confinement } = recipe;
  for (const folder of [leftoversOf(workspace), virtualenvOf(workspace)])
    await rm(folder, { recursive: true, force: true });
  const copied = supplies.ignored.filter(
    (name) => !entryIn(path, name) || entryIn(path, name)?.isDirectory(),
  );
  await copyIn(workspace, copied, virtualenv);
  if (virtualenv && supplies.copiesVirtualenv)
    await copyMoved(rawOf(virtualenv), rawOf(virtualenvOf(workspace)), movesOf(workspace, virtualenv));

  if (supplies.hasPython) writePythonRedirect(workspace);

  let outcome: Pick<Prepared, "reads" | "made" | "leftovers"> = { made: [], leftovers: [] };
  let failure: Refusal | undefined;
  if (setup.length > 0) {
    const reads = await watchReads(workspace);
    // No file has changed since the checkout, so git need not read those of the same second again.
    shareIndex(workspace, Date.now() / 1000 + 2);
    const env = workspaceEnv({ top: repository.top, path }, recipe.env, supplies);
    failure = await runSetup(
      setup,
      { cwd, env, shell, folder, confinement, signal, onSetup },
      IN_A_WORKSPACE,
    ).finally(() => onSetup?.());
    outcome = { reads: reads(), ...(await noteLeftovers(workspace, copied)) };
  }
  const config = join(path, ".git/config");
  const settings = isFile(config) ? readFileSync(config, "utf8") : "";
  const digest = failure ? "" : digestOfSupplies(supplies);
  const prepared = { ...outcome, digest, commit, copied, virtualenv, settings };
  writePrepared(workspace, prepared);
  finish(workspace, prepared);
  return failure;
}

/** Runs the commands in order, in any folder, and gives the first failure. */
export async function runSetup(
  commands: readonly string[],
  {
    cwd,
    env,
    shell,
    folder,
    confinement,
    signal,
    onSetup,
  }: Pick<Recipe, "env" | "shell" | "folder" | "confinement"> & {
    cwd: string;
    signal?: AbortSignal;
    onSetup?(command: string): void;
  },
  next = "Fix the command, or what it needs, and try again.",
): Promise<Refusal | undefined> {
  for (const command of commands) {
    onSetup?.(command);
    const run = {
      command: inShell(`exec 2>&1\n${command}`, { shell, folder }),
      cwd,
      env,
      signal,
      sandbox: confinement && sandboxAround(cwd, env, confinement),
      timeoutSeconds: SETUP_SECONDS,
    };
    const { exitCode, stdout, stderr, aborted } = await captureProcess({ ...run, diesWithUs: true });
    if (aborted)
      throw new Refusal({ code: "interrupted", message: "`setup` was interrupted.", next: "Run it again." });
    if (exitCode === 0) continue;
    const tail = redactSecrets(stdout + stderr, env).slice(-TAIL_KEPT);
    return new Refusal({
      code: "setup_failed",
      message:
        `the setup command \`${command.trim().replace(/\s*\n\s*/g, "; ")}\` exited ${exitCode}\n${tail}`.trim(),
      next,
    });
  }
  return undefined;
}

async function noteLeftovers(
  workspace: Workspace,
  copied: readonly string[],
): Promise<Pick<Prepared, "made" | "leftovers">> {
  const brought = new Set(copied);
  const ignored = await listFiles(workspace, ["--others", "--ignored", "--exclude-standard", "--directory"]);
  await gitOnFiles(workspace, ["update-index", "-q", "--ignore-submodules", "--refresh"]);
  const changed = await listFiles(workspace, ["--modified", "--others", "--exclude-standard"]);
  const wholeOf = (name: string): string | undefined =>
    entryIn(workspace.path, name)?.isDirectory() ? name : foldersOf(name).findLast(isCache);
  const made = new Set([...ignored, ...changed.flatMap((name) => wholeOf(name) ?? [])]);
  const leftovers = changed.filter((name) => !isWithin(made, name) && !isWithin(brought, name));
  for (const name of leftovers) await copyLeftover(workspace.path, leftoversOf(workspace), name);
  return { made: [...made].filter((name) => !isWithin(brought, name)), leftovers };
}

async function copyLeftover(from: string, to: string, name: string): Promise<void> {
  const entry = entryIn(from, name);
  if (!entry) return;
  mkdirSync(pathIn(to, dirname(name)), { recursive: true });
  if (entry.isSymbolicLink()) await symlink(await readlink(pathIn(from, name), "buffer"), pathIn(to, name));
  else copyFileSync(pathIn(from, name), pathIn(to, name));
}

async function copyIn(workspace: Workspace, names: readonly string[], virtualenv?: string): Promise<void> {
  const [from, to] = [rawOf(workspace.repository.top), rawOf(workspace.path)];
  for (const name of names)
    await copyMoved(`${from}/${name}`, `${to}/${name}`, movesOf(workspace, virtualenv));
}

function movesOf(workspace: Workspace, virtualenv: string | undefined): Move[] {
  const checkout: Move = [workspace.repository.top, workspace.path];
  return virtualenv ? [[virtualenv, virtualenvOf(workspace)], checkout] : [checkout];
}

/** An agent's `git status` should show its own changes alone. */
function finish(workspace: Workspace, { copied, made, leftovers }: Prepared): void {
  const patterns = [...copied, ...made, ...leftovers].map(
    (name) => `\n/${name.replace(/[\\*?[ ]/g, "\\$&")}`,
  );
  const exclude = join(workspace.path, ".git/info/exclude");
  mkdirSync(dirname(exclude), { recursive: true });
  appendFileSync(exclude, `${patterns.join("")}\n`, "latin1");
  shareIndex(workspace);
}

function digestOfSupplies({ recipe, stamps, virtualenv }: Supplies): string {
  return digestOf({ setup: recipe.setup ?? [], stamps, virtualenv });
}
