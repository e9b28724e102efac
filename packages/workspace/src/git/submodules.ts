/* A workspace's submodules. Each is a private repository too, which borrows from the person's copy if they have one. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "@dwp/io";
import { git, tryGit } from "@dwp/io/git";
import { asOwnRepository, settingsOf, writePrivateRepository } from "./private-repository.ts";
import { openRepository, type Repository } from "./repository.ts";

export interface Submodule {
  /** From the top of its parent. */
  readonly path: string;
  readonly folder: string;
  /** It is checked out. */
  readonly isPresent: boolean;
}

export interface SubmoduleState {
  readonly head: string;
  readonly hasEdits: boolean;
  readonly hasNewFiles: boolean;
}

/** Those that the folder's `.gitmodules` names. */
export async function submodulesIn(top: string): Promise<Submodule[]> {
  const file = join(top, ".gitmodules");
  const query = ["config", "--file", file, "-z", "--get-regexp", String.raw`^submodule\..*\.path$`];
  const listing = isFile(file) ? ((await tryGit("/", query)) ?? "") : "";
  return Array.from(listing.matchAll(/\n([^\0]*?)\/?\0/g), ([, path = ""]) => path)
    .filter((path) => !/^\/|(^|\/)\.\.?(\/|$)/.test(path) && path !== "")
    .map((path) => ({ path, folder: join(top, path), isPresent: existsSync(join(top, path, ".git")) }));
}

/** Checks out the submodules of `commit` in `folder`, but none that the person has chosen to leave empty. */
export async function checkOutSubmodules(source: Repository, folder: string, commit: string): Promise<void> {
  const submodules = await submodulesIn(folder);
  if (submodules.length === 0) return;
  const theirs = new Map((await submodulesIn(source.top)).map((one) => [one.path, one]));
  for (const submodule of submodules) {
    const pointer = await pointerAt(folder, commit, submodule);
    const original = theirs.get(submodule.path);
    const shared = original?.isPresent ? await openRepository(original.folder, source.signal) : undefined;
    if (pointer === undefined || (original && !shared && !submodule.isPresent)) continue;
    if (shared)
      await writePrivateRepository(
        shared,
        submodule.folder,
        { commit: pointer },
        await settingsOf(shared, pointer),
      );
    if (shared || submodule.isPresent) await checkOutPointer(submodule, pointer);
    else
      await git(folder, [
        ...asOwnRepository(folder),
        "submodule",
        "update",
        "--quiet",
        "--init",
        "--recursive",
        "--",
        submodule.path,
      ]);
    if (shared) await checkOutSubmodules(shared, submodule.folder, pointer);
  }
}

/** The commit that the parent's `commit` names for it, if any. */
export async function pointerAt(
  top: string,
  commit: string,
  { path }: Submodule,
): Promise<string | undefined> {
  return /^160000 commit (\w+)/.exec(
    await git(top, ["--literal-pathspecs", "ls-tree", "--full-tree", commit, "--", path]),
  )?.[1];
}

/** Nothing if git cannot read it. */
export async function stateOf({ folder }: Submodule): Promise<SubmoduleState | undefined> {
  const flags = ["--porcelain=v2", "--branch", "--untracked-files=normal", "--ignore-submodules=none"];
  const status = await tryGit(folder, [
    ...asOwnRepository(folder),
    "--no-optional-locks",
    "status",
    ...flags,
  ]);
  const head = /^# branch\.oid (\w+)$/m.exec(status ?? "")?.[1];
  if (status === undefined || head === undefined) return undefined;
  return { head, hasEdits: /^[12u] /m.test(status), hasNewFiles: /^\? /m.test(status) };
}

/** Whether a clone could fetch the commit: a branch or a tag of the submodule's remote holds it. */
export async function isFetchable({ folder }: Submodule, commit: string): Promise<boolean> {
  const own = asOwnRepository(folder);
  const isHeldBy = async (tips: string): Promise<boolean> =>
    (await tryGit(
      folder,
      [...own, "rev-list", "-1", "--ignore-missing", "--stdin", commit, "--not", "--remotes"],
      { input: tips },
    )) === "";
  if (await isHeldBy("")) return true;
  const advertised = await tryGit(folder, [...own, "ls-remote", "--heads", "--tags", "origin"], {
    timeoutSeconds: 60,
  });
  return isHeldBy((advertised ?? "").replace(/^(\w+).*\n?/gm, "^$1\n"));
}

async function checkOutPointer({ folder }: Submodule, pointer: string): Promise<void> {
  const own = asOwnRepository(folder);
  if ((await tryGit(folder, [...own, "cat-file", "-e", `${pointer}^{commit}`])) === undefined) {
    // A HEAD that names a missing commit would stop the fetch.
    await git(folder, [...own, "symbolic-ref", "HEAD", "refs/heads/dwp-fetching"]);
    await git(folder, [...own, "fetch", "--quiet", "--tags", "--force", "--no-recurse-submodules", "origin"]);
  }
  await git(folder, [
    ...own,
    "checkout",
    "--quiet",
    "--force",
    "--detach",
    "--no-recurse-submodules",
    pointer,
  ]);
  await git(folder, [...own, "clean", "-qffd"]);
}
