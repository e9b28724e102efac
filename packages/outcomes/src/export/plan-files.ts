import { existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { isFile, listDir, resolveInside } from "@dwp/io";
import { EXPORT_MANIFEST } from "@dwp/ledger/folder";

/** The plan-relative files that make up a plan's records. */
export function listPlanFiles(dir: string, folder = ""): string[] {
  return listDir(join(dir, folder)).flatMap((name) => {
    const file = posix.join(folder, name);
    if (!isPlanFileName(name)) return [];
    const path = join(dir, file);
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory())
      return existsSync(join(path, ".git")) ? [] : listPlanFiles(dir, file);
    return resolveInside(dir, file) && isFile(path) ? [file] : [];
  });
}

/** Hidden names are this machine's own (locks, caches, half-written files), but for a revision that is still staged. */
export function isPlanFileName(name: string): boolean {
  return name !== EXPORT_MANIFEST && (!name.startsWith(".") || name.endsWith(".json.pending"));
}
