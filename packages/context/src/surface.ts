import { lstatSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Task } from "@dwp/contract";
import { hashFile, isDirectory, isFile, listDir, resolveInside } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { digestOf } from "@dwp/wire";

/** A path's SHA-256, or null if it is not a regular file inside the repository. */
export type SurfaceFiles = Record<string, string | null>;

type FileEntry = [path: string, hash: string | null];

/** These change with every commit and every event, and are no input of the task. */
const RECORD_FOLDERS = new Set([".git", ".dwp"]);

export function surfaceFiles(plan: Plan, task: Task): SurfaceFiles {
  const planDir = realpathSync(plan.dir);
  const walk = (path: string, real: string): FileEntry[] =>
    listDir(real).flatMap((name): FileEntry[] => {
      const [child, at] = [join(path, name), join(real, name)];
      if (RECORD_FOLDERS.has(name) || at === planDir) return [];
      if (lstatSync(at, { throwIfNoEntry: false })?.isDirectory()) return walk(child, at);
      const target = resolveInside(plan.root, at);
      return target && isDirectory(target) ? [] : [[child, hashOf(target)]];
    });

  return Object.fromEntries(
    task.touched_surface.flatMap((entry): FileEntry[] => {
      const real = resolveInside(plan.root, entry);
      if (!real || !isDirectory(real)) return [[entry, hashOf(real)]];
      return walk(relative(plan.root, resolve(plan.root, entry)), real);
    }),
  );
}

export function inputsFingerprint(contractId: string, files: SurfaceFiles): string {
  return digestOf({ contract_id: contractId, files });
}

function hashOf(real: string | undefined): string | null {
  return real !== undefined && isFile(real) ? hashFile(real) : null;
}
