/* Which files each task changed. */
import type { Task } from "@dwp/contract";
import { tryGit } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { attemptOf, isTaskDone, latestObservedRunOf } from "@dwp/ledger/queries";
import { branchOf, standInOf } from "@dwp/workspace/internal";
import type { Change, ChangedFile } from "../model/report.ts";
import { diffsOver, objectsNamed } from "./ask-git.ts";
import type { Trail } from "./trail.ts";

export type Changes = ReadonlyMap<string, readonly Change[]>;

type Span = Omit<Change, "files"> & { readonly task: string };

const RAW_ENTRY = /:\d{6} \d{6} \w+ \w+ (?:R\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/gy;
const NUMSTAT_ENTRY = /(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?[^\0]+\0/gy;

/** By task. A change whose commits this repository lacks, as beside an export, is left out. */
export async function changesOf(plan: Plan, { merges }: Trail): Promise<Changes> {
  const spans: Span[] = [];
  for (const task of plan.index.order) {
    const merged = (merges.get(task.id) ?? []).map(
      ({ commit, onto = `${commit}^` }): Span => ({ task: task.id, kind: "merged", from: onto, to: commit }),
    );
    const isByHand = merged.length === 0 && !attemptOf(plan, task.id)?.byAgent;
    spans.push(...merged, ...(isByHand ? spanByHand(plan, task) : await unmergedSpan(plan, task)));
  }

  const listings = await diffsOver(plan.root, spans, ["-z", "--raw", "--numstat"]);
  const changes = new Map<string, Change[]>();
  for (const [at, { task, ...span }] of spans.entries()) {
    const changed = filesIn(listings[at] ?? "");
    if (changed.length > 0) changes.set(task, [...(changes.get(task) ?? []), { ...span, files: changed }]);
  }
  return changes;
}

function spanByHand(plan: Plan, { id, gate_intent }: Task): Span[] {
  const attempt = attemptOf(plan, id);
  const runs = gate_intent.flatMap(({ criterion }) => latestObservedRunOf(plan, id, criterion) ?? []);
  const last = runs.sort((a, b) => a.seq - b.seq).at(-1);
  const [from, to] = [attempt?.baseline, last && last.seq > (attempt?.startSeq ?? 0) && last.mark?.tree];
  return from && to ? [{ task: id, kind: "by_hand", from, to }] : [];
}

async function unmergedSpan(plan: Plan, task: Task): Promise<Span[]> {
  if (isTaskDone(plan, task)) return [];
  const refs = [branchOf(plan, task.id), branchOf(plan)].flatMap((name) => [
    standInOf(name),
    `refs/heads/${name}`,
  ]);
  const [workStandIn, work, tipStandIn, tip] = await objectsNamed(plan.root, refs);
  const to = workStandIn ?? work;
  const from = to && (await tryGit(plan.root, ["merge-base", to, tipStandIn ?? tip ?? "HEAD"]));
  return from ? [{ task: task.id, kind: "unmerged", from, to }] : [];
}

/** Git lists each file's status first, and then, in the same order, how many of its lines changed. */
function filesIn(listing: string): ChangedFile[] {
  const entries = [...listing.matchAll(RAW_ENTRY)];
  const rest = listing.slice(entries.reduce((length, [entry]) => length + entry.length, 0));
  const counts = [...rest.matchAll(NUMSTAT_ENTRY)];
  return entries.map(([, oldPath, letter, path = ""], at) => {
    const [, added = "-", removed] = counts[at] ?? [];
    return {
      path,
      renamed_from: oldPath ?? null,
      status: letter === "A" ? "added" : letter === "D" ? "deleted" : "changed",
      lines: added === "-" ? null : { added: Number(added), removed: Number(removed) },
      hunks: null,
    };
  });
}
