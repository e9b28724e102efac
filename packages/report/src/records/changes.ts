/* Which files each task changed. Git is asked about all tasks at once, since a plan may have hundreds. */
import type { Task } from "@dwp/contract";
import { tryGit } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { attemptOf, isTaskDone, latestObservedRunOf } from "@dwp/ledger/queries";
import { branchOf, standInOf } from "@dwp/workspace/internal";
import type { Change, ChangedFile } from "../model/report.ts";
import type { Trail } from "./trail.ts";

export type Changes = ReadonlyMap<string, readonly Change[]>;

type Span = Omit<Change, "files"> & { readonly task: string };

const TREES = /(?<=^|\0|\n)([0-9a-f]{40,64} [0-9a-f]{40,64})\n/;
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

  const trees = await objectsNamed(
    plan,
    spans.flatMap(({ from, to }) => [`${from}^{tree}`, `${to}^{tree}`]),
  );
  const pairs = spans.map((_span, at) => trees.slice(2 * at, 2 * at + 2).filter(Boolean));
  const files = await filesBetween(
    plan,
    pairs.filter(({ length }) => length === 2),
  );
  const changes = new Map<string, Change[]>();
  for (const [at, { task, ...span }] of spans.entries()) {
    const changed = files.get(pairs[at]?.join(" ") ?? "") ?? [];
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
  const [workStandIn, work, tipStandIn, tip] = await objectsNamed(plan, refs);
  const to = workStandIn ?? work;
  const from = to && (await tryGit(plan.root, ["merge-base", to, tipStandIn ?? tip ?? "HEAD"]));
  return from ? [{ task: task.id, kind: "unmerged", from, to }] : [];
}

async function objectsNamed({ root }: Plan, names: readonly string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.replace(/\s/g, "?")}\n`).join("");
  const listing = await tryGit(root, ["cat-file", "--batch-check=%(objectname)"], { input });
  return (listing ?? "").split("\n").map((line) => (/^[0-9a-f]+$/.test(line) ? line : undefined));
}

/** By the two trees, with a space between them. */
async function filesBetween(
  { root }: Plan,
  pairs: readonly unknown[][],
): Promise<Map<string, ChangedFile[]>> {
  const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
  const args = ["diff-tree", "--stdin", "-r", "-M", "-z", "--raw", "--numstat", "--", ":/"];
  const [, ...parts] = ((input && (await tryGit(root, args, { input }))) || "").split(TREES);
  return new Map(parts.flatMap((trees, at) => (at % 2 === 0 ? [[trees, filesIn(parts[at + 1] ?? "")]] : [])));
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
