/*
 * File names. Git's are bytes, and not always UTF-8, so they are held "raw": as Latin-1, which carries any byte
 * unchanged. A raw name is relative to the top of its checkout.
 */
import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { posix } from "node:path";
import { isAbsence } from "@dwp/io";
import type { Repository } from "./repository.ts";

export const textOf = (name: string): string => Buffer.from(name, "latin1").toString();
export const rawOf = (text: string): string => Buffer.from(text).toString("latin1");

/** The name as the plan and its people know it: text, from the plan's root. */
export function shown({ prefix }: Repository, name: string): string {
  return posix.relative(`/${prefix}`, `/${textOf(name)}`);
}

/** What to hand to `node:fs`. */
export function pathIn(folder: string, name: string): Buffer {
  return Buffer.from(`${rawOf(folder)}/${name}`, "latin1");
}

export function entryIn(folder: string, name: string): Stats | undefined {
  try {
    return lstatSync(pathIn(folder, name));
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** The folders that hold a name, nearest first. The top is the empty name. */
export function foldersOf(name: string): string[] {
  if (name === "") return [];
  const folder = name.slice(0, Math.max(0, name.lastIndexOf("/")));
  return [folder, ...foldersOf(folder)];
}

/** Whether a name is one of `names`, or lies below one. */
export function isWithin(names: ReadonlySet<string>, name: string): boolean {
  return names.has(name) || foldersOf(name).some((folder) => names.has(folder));
}

/** The files and links at or below a name. What `isSkipped` names is not entered. */
export function* filesBelow(
  folder: string,
  name: string,
  isSkipped: (name: string) => boolean = () => false,
  entry: Stats | Dirent | undefined = entryIn(folder, name),
): Generator<string> {
  if (!entry || isSkipped(name)) return;
  if (entry.isFile() || entry.isSymbolicLink()) yield name;
  if (!entry.isDirectory()) return;
  for (const child of childrenOf(folder, name))
    yield* filesBelow(folder, `${name}/${child.name}`, isSkipped, child);
}

/** The person may delete a folder of theirs while it is being read. */
export function childrenOf(folder: string, name: string): Dirent[] {
  try {
    return readdirSync(pathIn(folder, name), { encoding: "latin1", withFileTypes: true });
  } catch (error) {
    if (isAbsence(error)) return [];
    throw error;
  }
}
