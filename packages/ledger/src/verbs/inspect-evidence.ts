import { join } from "node:path";
import type { Task } from "@dwp/contract";
import { hashFile, isFile } from "@dwp/io";
import { isRedactedCopy, readExportManifest } from "../plans/export-manifest.ts";
import type { Plan } from "../plans/open.ts";
import type { Pair, Run } from "../records/types.ts";
import type { Closure } from "../rules/closure.ts";
import type { EvidenceCheck } from "../rules/completion.ts";
import { treeChanges } from "../tree/tree.ts";
import { lastIndexedSeq } from "./evidence-index.ts";

/** Compares the runs and pairs that close a task with the disk, where `tree` is what the files are now. */
export async function inspectEvidence(
  plan: Plan,
  task: Task,
  closures: readonly Closure[],
  tree: string,
): Promise<EvidenceCheck[]> {
  const since = async (recorded: string): Promise<string[] | undefined> =>
    (await treeChanges(plan, recorded, tree))?.map(({ path }) => path);
  const checks: EvidenceCheck[] = [];
  for (const { criterion, run, pair } of closures) {
    if (run?.mark?.tree) {
      const during = await treeChanges(plan, run.mark.before ?? run.mark.tree, run.mark.tree);
      const rewritten = during?.filter(({ change }) => change !== "added").map(({ path }) => path) ?? [];
      const forgery = forgeryOf(plan, task.id, criterion, run);
      checks.push({
        criterion,
        kind: "gate",
        seq: run.seq,
        forgery,
        rewritten,
        changedSince: during && (await since(run.mark.tree)),
      });
    }
    if (pair?.mark?.tree) {
      const forgery = pairForgery(plan, pair);
      checks.push({
        criterion,
        kind: "control",
        seq: pair.seq,
        forgery,
        rewritten: [],
        changedSince: await since(pair.mark.tree),
      });
    }
  }
  return checks;
}

/** Why a sealed run cannot be believed, if it cannot. */
export function forgeryOf(plan: Plan, taskId: string, criterion: string, run: Run): string | undefined {
  const indexed = lastIndexedSeq(plan, taskId, criterion);
  return indexed > run.seq
    ? `a later run, at seq ${indexed}, is missing from the journal`
    : logForgery(plan, run.evidencePath, run.mark?.log);
}

function pairForgery(plan: Plan, { evidencePath, newLog, mark }: Pair): string | undefined {
  return logForgery(plan, evidencePath, mark?.log) ?? logForgery(plan, newLog, mark?.new_log ?? mark?.log);
}

function logForgery({ dir }: Plan, evidencePath = "", digest?: string): string | undefined {
  const path = join(dir, evidencePath);
  if (!isFile(path)) return `its log ${evidencePath} is missing`;
  const found = hashFile(path);
  const isIntact =
    found === digest || isRedactedCopy(readExportManifest(dir), evidencePath, { found, recorded: digest });
  return isIntact ? undefined : `its log ${evidencePath} was edited`;
}
