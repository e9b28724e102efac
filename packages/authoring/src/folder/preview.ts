/* A plan file that a program or an agent has written: judged as text, and only then given a file. */
import { dirname, relative } from "node:path";
import type { Contract } from "@dwp/contract";
import { createExclusive, findRepositoryRoot } from "@dwp/io";
import { openPlan } from "@dwp/ledger";
import { hasContract } from "@dwp/ledger/folder";
import { instantOf, orThrow, Refusal } from "@dwp/wire";
import { newHeading } from "../compile/contract.ts";
import { compile } from "../compile/index.ts";
import { withMissingFields } from "../file/complete.ts";
import { slugOf } from "../file/names.ts";
import type { PlanSource } from "../file/read.ts";
import { changedTerms } from "../show/terms.ts";
import { type Drafted, draftPlan, type Invocation } from "./draft.ts";
import { planFileFrom, readPlanFile } from "./files.ts";
import { amendmentOf, type Proposal } from "./propose.ts";

export type Preview = Omit<Proposal, "file" | "kind">;

/** What `text` would mean as the new plan file `file`. It throws the mistakes, and writes nothing. */
export async function previewPlan(text: string, file: string, cwd: string): Promise<Preview> {
  return { ...compiled(await planFileFrom(text, file, cwd)), changes: [], invalidated: [], reopened: [] };
}

/** What `text` would change if it took the place of a plan's file. `dir` is that plan's folder, if it has one. */
export async function previewEdit(
  text: string,
  { file, dir }: { file: string; dir?: string | undefined },
  cwd: string,
): Promise<Preview> {
  if (dir !== undefined && hasContract(dir))
    return amendmentOf(openPlan({ dir }), await planFileFrom(text, file, cwd));
  const [before, after] = [compiled(await readPlanFile(file, cwd)), await previewPlan(text, file, cwd)];
  return { ...after, changes: changedTerms(before.contract, after.contract) };
}

/**
 * Writes a new plan file, whose paths start from the repository's root unless it says otherwise, and drafts it.
 * If the text has a mistake, or the file is there, it writes nothing.
 */
export async function createPlanFile(text: string, file: string, invocation: Invocation): Promise<Drafted> {
  await previewPlan(text, file, invocation.cwd);
  // Elsewhere, `draftPlan` might take the paths for those of a subfolder.
  const isAtRoot = [invocation.cwd, dirname(file)].every(
    (folder) => folder === findRepositoryRoot(invocation.cwd),
  );
  const complete = isAtRoot ? text : await withMissingFields(text, { cwd: "." });
  if (!createExclusive(file, complete)) throw fileTaken(file, invocation.cwd);
  return draftPlan(file, invocation);
}

export function fileTaken(file: string, cwd: string): Refusal {
  return new Refusal({
    code: "file_exists",
    message: `${relative(cwd, file)} is already here, and was left as it is.`,
    next: "Name another file with --out FILE.",
  });
}

function compiled(source: PlanSource): { contract: Contract; warnings: string[] } {
  const heading = newHeading(`PLAN_${slugOf(source.plan.name)}`, "(not approved yet)", instantOf(Date.now()));
  return orThrow(compile(source, heading));
}
