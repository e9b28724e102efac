import { basename, dirname, join, resolve } from "node:path";
import { findRepositoryRoot, isDirectory, isFile, listDir, resolveInside } from "@dwp/io";
import { Refusal, textOf } from "@dwp/wire";
import { EXPORT_MANIFEST } from "./export-manifest.ts";
import { fieldsOf } from "./packets.ts";

export const MANIFEST_FILE = "manifest.json";
export const CONTRACT_FILE = "contract.json";
export const CONTRACTS_DIR = "contracts";
export const SNAPSHOT_FILE = "state.json";
export const EVIDENCE_FILE = "evidence.jsonl";

/** The repository that a plan works on. An export works on the one that it was committed to. */
export function rootOf(planDir: string): string {
  const grandparent = dirname(dirname(planDir));
  if (basename(grandparent) === ".dwp") return dirname(grandparent);
  return isFile(join(planDir, EXPORT_MANIFEST)) ? findRepositoryRoot(planDir) : dirname(planDir);
}

export function hasContract(dir: string): boolean {
  return isFile(join(dir, CONTRACT_FILE)) || chainFiles(dir).length > 0;
}

/** The files of the revision chain, in name order. */
export function chainFiles(dir: string): string[] {
  return listDir(join(dir, CONTRACTS_DIR))
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(dir, CONTRACTS_DIR, name));
}

/** Why a folder is not a materialized plan, if it is not. */
export function folderRefusal(dir: string): Refusal | undefined {
  if (hasContract(dir)) return undefined;
  return (
    unusableFolderRefusal(dir) ??
    new Refusal({
      code: "not_materialized",
      message: `${basename(dir)} has no contract.json: it has not been approved yet.`,
      next: "Have a person approve it: `dwp approve`, or `dwp ledger materialize --contract FILE`.",
    })
  );
}

/** Why a folder cannot even become a plan: it is missing, or holds a plan from before contracts. */
export function unusableFolderRefusal(dir: string): Refusal | undefined {
  if (!isDirectory(dir)) return noFolder(dir);
  const generation = hasContract(dir) ? undefined : legacyGeneration(dir);
  if (!generation) return undefined;
  return new Refusal({
    code: "other_generation",
    message: `${basename(dir)} is a ${generation} plan. dwp works on v6, v7 and v8 plans, and has left it untouched.`,
    next: "Finish it with the tools that made it, or start a new plan with `dwp new`.",
  });
}

/** For what serves a plan of any generation, approved or not. */
export function assertPlanFolder(dir: string): void {
  if (!isDirectory(dir)) throw noFolder(dir);
}

/** The file that an `evidence_path` names: absolute, under the plan, or under the repository. */
export function findEvidence(plan: { dir: string; root: string }, pointer: string): string | undefined {
  if (pointer.startsWith("/")) return isFile(pointer) ? pointer : undefined;
  return [plan.dir, plan.root].map((base) => join(base, pointer)).find(isFile);
}

/** `findEvidence`, for readers that must not leave the plan and its repository. */
export function findEvidenceInside(plan: { dir: string; root: string }, pointer: string): string | undefined {
  return [plan.dir, plan.root]
    .map((base) => resolve(base, pointer))
    .map((path) => resolveInside(plan.dir, path) ?? resolveInside(plan.root, path))
    .find((path) => path !== undefined && isFile(path));
}

function noFolder(dir: string): Refusal {
  return new Refusal({
    code: "plan_not_found",
    message: `There is no plan folder at ${dir}.`,
    next: "dwp plans list",
  });
}

function legacyGeneration(dir: string): string | undefined {
  for (const file of [SNAPSHOT_FILE, MANIFEST_FILE]) {
    const label = /plan-(?:state|manifest)\/(v[1-5])\b/.exec(textOf(fieldsOf(dir, file).schema));
    if (label) return label[1];
  }
  return undefined;
}
