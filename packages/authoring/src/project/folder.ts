import { dirname, join } from "node:path";
import { findRepositoryRoot, isFile, listDir, readText } from "@dwp/io";
import { unlessRefused } from "@dwp/wire";

/** A folder, as far as finding its commands looks at it. */
export interface ProjectFolder {
  /** What lies directly in it, or in a folder below it. */
  list(folder?: string): readonly string[];
  /** Empty if the file is missing or is not text. */
  read(file: string): string;
  /** Absent at the top of the repository. */
  readonly parent?: ProjectFolder | undefined;
}

export function projectFolder(dir: string, top: string = findRepositoryRoot(dir)): ProjectFolder {
  return {
    list: (folder = ".") => unlessRefused(() => listDir(join(dir, folder))) ?? [],
    read: (file) => (isFile(join(dir, file)) && unlessRefused(() => readText(join(dir, file)))) || "",
    parent: dir.length > top.length ? projectFolder(dirname(dir), top) : undefined,
  };
}

/** The first of `names` that the folder has. */
export function firstIn(folder: ProjectFolder, ...names: readonly string[]): string | undefined {
  const present = folder.list();
  return names.find((name) => present.includes(name));
}

/** The folder and those above it, since a workspace keeps its lockfile at its root. */
export function upwardsFrom(folder: ProjectFolder): ProjectFolder[] {
  return folder.parent ? [folder, ...upwardsFrom(folder.parent)] : [folder];
}
