import { join, relative } from "node:path";
import type { Contract } from "@dwp/contract";
import { isFile, readText, writeAtomic } from "@dwp/io";
import { type JsonDocument, orThrow, parseDocument, prettyJson } from "@dwp/wire";
import { type PlanSource, parsePlanFile } from "../file/read.ts";
import { readmeFor } from "../show/readme.ts";

export const DRAFT_FILE = "contract.draft.json";

/** Messages name the file as it would be typed from `cwd`. */
export async function readPlanFile(file: string, cwd: string): Promise<PlanSource> {
  return planFileFrom(readText(file), file, cwd);
}

/** As if `file` held this text. */
export async function planFileFrom(text: string, file: string, cwd: string): Promise<PlanSource> {
  return orThrow(await parsePlanFile(text, relative(cwd, file)));
}

/** As the ledger would read it from a file. */
export function asDocument(contract: Contract, source: string): JsonDocument {
  return orThrow(parseDocument(prettyJson(contract), source));
}

export function writeDraft(dir: string, contract: Contract): void {
  writeAtomic(join(dir, DRAFT_FILE), prettyJson(contract));
}

/** Gives a function that puts the old text back. */
export function updateReadme(dir: string, contract: Contract): () => void {
  const path = join(dir, "README.md");
  const before = isFile(path) ? readText(path) : undefined;
  const after = readmeFor(contract, before);
  if (after === before) return () => {};
  writeAtomic(path, after);
  return () => writeAtomic(path, before ?? after);
}
