/* An edit to a dependency lasts only until it is next installed. */
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tryGit } from "@dwp/io/git";
import { type Doubt, type FileChange, isDependencyFile } from "@dwp/proof/internal";
import { isManifest } from "@dwp/workspace/internal";

const FOLDER = /(^|\/)(node_modules|\.?venv|vendor)\/$/;
const SOURCE = /\.([cm]?js|ts|py|rb|php|go)$/;
/** What a package manager writes whenever it installs. */
const INSTALL_RECORD =
  /(^|\/)(\.package-lock\.json|\.modules\.yaml|\.yarn-(integrity|state\.yml)|[^/]+\.dist-info\/RECORD|modules\.txt|installed\.json)$/;
const CACHE = /^(\.(?!pnpm$).*|__pycache__)$/;

/** Committed dependencies that were edited although no manifest was, by a task that does not name them. */
export function patchedInDiff(changes: readonly FileChange[], touches: readonly string[]): Doubt[] {
  const isUpdate = changes.some(({ path }) => isManifest(path) && !isDependencyFile(path));
  if (isUpdate || touches.some((pattern) => isDependencyFile(`${pattern}/`))) return [];
  return changes
    .filter(
      ({ path, before, after }) => isDependencyFile(path) && before !== undefined && after !== undefined,
    )
    .map(({ path }) => ({
      name: "dependency-patched",
      subject: path,
      evidence: `${path} belongs to a dependency, so the next update will undo the change`,
    }));
}

/**
 * Source files in git-ignored dependency folders that were modified after `since`, which no diff would show. A folder
 * into which a package manager has installed since then is passed over.
 */
export async function patchedOnDisk(root: string, since: number): Promise<Doubt[]> {
  const ignored = await tryGit(root, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  return (ignored?.split("\0") ?? [])
    .filter((name) => FOLDER.test(name))
    .flatMap((folder) => {
      const changed = [...filesChangedIn(root, folder, since)];
      return changed.some((path) => INSTALL_RECORD.test(path))
        ? []
        : changed.filter((path) => SOURCE.test(path));
    })
    .map((subject) => ({
      name: "dependency-patched",
      subject,
      evidence: `${subject} was edited, and git ignores it, so a clone will not have the change; installing again undoes it`,
    }));
}

function* filesChangedIn(root: string, folder: string, since: number): Generator<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !CACHE.test(entry.name)) yield* filesChangedIn(root, path, since);
    else if (entry.isFile() && (SOURCE.test(path) || INSTALL_RECORD.test(path))) {
      const { mtimeMs = 0 } = lstatSync(join(root, path), { throwIfNoEntry: false }) ?? {};
      if (mtimeMs > since) yield path;
    }
  }
}
