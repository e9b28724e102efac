/* What a workspace takes from the person's checkout besides a commit: ignored files, and their Python environment. */

import { realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { setImmediate as yieldToHeartbeat } from "node:timers/promises";
import { isFile, literalBase, pathMatcher, resolveInside } from "@dwp/io";
import { gitBytes } from "@dwp/io/git";
import type { Confinement, Shell } from "@dwp/io/process";
import { isCache, isPlanRecord } from "../file-kinds.ts";
import { entryIn, filesBelow, isWithin, pathIn, rawOf, shown, textOf } from "../git/names.ts";
import type { Repository } from "../git/repository.ts";

/** How a workspace is prepared. */
export interface Recipe {
  /** Shell commands, run in order. */
  readonly setup?: readonly string[];
  readonly shell?: Shell;
  /** They run in a sandbox. */
  readonly confinement?: Confinement | undefined;
  /** Where they run, from the plan's root. */
  readonly folder?: string;
  /** Patterns for the ignored files to bring along. */
  readonly copy?: readonly string[];
  /** Also brings what a check would find in the person's checkout, as far as `copy` and `setup` leave that open. */
  readonly likeCheckout?: boolean;
  readonly env: NodeJS.ProcessEnv;
}

export interface Supplies {
  readonly recipe: Recipe;
  /** The raw names of the ignored files and folders to copy. */
  readonly ignored: readonly string[];
  /** Those that are too large, as people know them. */
  readonly leftOut: readonly string[];
  /** The active virtualenv, which `setup` or an agent might install into, unless it is one of those. */
  readonly virtualenv?: string;
  /** Otherwise the workspace has to do without it. */
  readonly copiesVirtualenv: boolean;
  readonly hasPython: boolean;
  /** Differs if the person has changed any of this. */
  readonly stamps: readonly string[];
}

const SMALL_FILE_BYTES = 1024 ** 2;
export const COPY_LIMIT_GIB = 2;
const PYTHON_PROJECT = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];

export async function findSupplies(repository: Repository, recipe: Recipe): Promise<Supplies> {
  const { top, prefix } = repository;
  const { setup = [], copy, likeCheckout, env } = recipe;
  const entries = likeCheckout ? await listIgnored(repository, ["--directory"]) : [];
  const isSmall = (name: string): boolean => {
    const stats = statSync(pathIn(top, name), { throwIfNoEntry: false });
    return stats?.isFile() === true && stats.size <= SMALL_FILE_BYTES;
  };
  // What `setup` builds must not meet the remains of the person's own build.
  const isWanted = (name: string): boolean => setup.length === 0 || !isCache(name);
  const small = copy ? await listedFiles(repository, copy) : entries.filter(isSmall).filter(isWanted);
  const large =
    setup.length > 0 ? [] : entries.filter((name) => !isSmall(name) && !/__pycache__$/.test(name));

  const budget = new Budget();
  const fitting: string[] = [];
  // Dependencies come first: a check can seldom do without them.
  for (const name of large.toSorted((a, b) => Number(isDependency(b)) - Number(isDependency(a))))
    if (await budget.admits(top, name)) fitting.push(name);
  const ignored = [...fitting, ...small.filter((name) => !isWithin(new Set(fitting), name))];
  const leftOut = large.filter((name) => !fitting.includes(name)).map((name) => shown(repository, name));

  const projects = [top, join(top, prefix), join(top, prefix, recipe.folder ?? "")];
  const isPython = projects.some((folder) => PYTHON_PROJECT.some((file) => isFile(join(folder, file))));
  const hasPython = isPython || (await gitBytes(top, ["ls-files", "--", "*.py"])).length > 0;
  const active = isPython ? activeVirtualenv(env) : undefined;
  const isCopied = active !== undefined && isWithin(new Set(ignored), rawOf(relative(top, active)));
  const copiesVirtualenv = active !== undefined && !isCopied && (await budget.admits(active, "."));
  // With no `setup` to install into it, one that is too large is shared, and redirected to the workspace.
  const virtualenv = !isCopied && (copiesVirtualenv || setup.length > 0) ? active : undefined;
  if (virtualenv && !copiesVirtualenv) leftOut.push(virtualenv);
  const stamps = ignored.map((name) => `${name} ${entryIn(top, name)?.mtimeMs}`);
  return { recipe, ignored, leftOut, virtualenv, copiesVirtualenv, hasPython, stamps };
}

const isDependency = (name: string): boolean => /(^|\/)(node_modules|\.?venv|vendor|deps)$/.test(name);

class Budget {
  #left = COPY_LIMIT_GIB * 1024 ** 3;

  async admits(folder: string, name: string): Promise<boolean> {
    let [size, count] = [0, 0];
    // The dot enters a link to a folder, which is copied as that folder.
    const start = statSync(pathIn(folder, name), { throwIfNoEntry: false })?.isDirectory()
      ? `${name}/.`
      : name;
    for (const file of filesBelow(folder, start)) {
      size += entryIn(folder, file)?.size ?? 0;
      if (size > this.#left) return false;
      if (++count % 2000 === 0) await yieldToHeartbeat();
    }
    this.#left -= size;
    return true;
  }
}

/** Installed dependencies are never taken piecemeal, and nothing is taken from outside the checkout. */
async function listedFiles(repository: Repository, patterns: readonly string[]): Promise<string[]> {
  const root = join(repository.top, repository.prefix);
  const bases = patterns
    .map((pattern) => literalBase(pattern) || ".")
    .filter((base) => resolveInside(root, base));
  if (bases.length === 0) return [];
  const isListed = pathMatcher(patterns);
  const files = await listIgnored(repository, ["--", ...bases.map((base) => join(repository.prefix, base))]);
  return files.filter((name) => {
    const real = isListed(shown(repository, name)) && resolveInside(repository.top, textOf(name));
    return real && isFile(real) && !/(^|\/)(node_modules|\.?venv|site-packages)\//.test(name);
  });
}

async function listIgnored({ top, prefix }: Repository, more: readonly string[]): Promise<string[]> {
  const flags = ["-z", "--others", "--ignored", "--exclude-standard", ...more];
  const listing = await gitBytes(top, ["--literal-pathspecs", "ls-files", ...flags]);
  const names = listing
    .toString("latin1")
    .split("\0")
    .flatMap((name) => name.replace(/\/$/, "") || []);
  // Git lists a folder whose files are all ignored, and then those files too.
  const all = new Set(names);
  return names.filter((name) => !isPlanRecord(name, rawOf(prefix)) && !isWithin(all, dirname(name)));
}

function activeVirtualenv({ VIRTUAL_ENV, PATH = "" }: NodeJS.ProcessEnv): string | undefined {
  const found = [VIRTUAL_ENV ?? "", ...PATH.split(delimiter).map(dirname)].find(
    (folder) => isAbsolute(folder) && isFile(join(folder, "pyvenv.cfg")),
  );
  return found && realpathSync(found);
}
