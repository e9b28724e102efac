/* Which files differ between two commits or trees. */
import { gitBytes } from "@dwp/io/git";
import { type Change, madeCommit } from "./made-commits.ts";
import type { Source } from "./repository.ts";

const RAW_RECORD = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/gy;

export async function changesBetween(source: Source, from: string, to: string): Promise<readonly Change[]> {
  return knownChanges(from, to) ?? (await diffBetween(source, from, to, [])).changes;
}

/** Adds up the merges that this process made, if they lead from the one to the other. */
function knownChanges(from: string, to: string): Change[] | undefined {
  const byName = new Map<string, Change>();
  for (let at = to; at !== from && madeCommit(at)?.tree !== from; ) {
    const { changes, parents: [parent] = [] } = madeCommit(at) ?? {};
    if (!changes || !parent) return undefined;
    for (const change of changes)
      byName.set(change.name, { ...change, after: byName.get(change.name)?.after ?? change.after });
    at = parent;
  }
  return [...byName.values()]
    .filter(({ before, after }) => before.id !== after.id || before.mode !== after.mode)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The file is there before and after, and has not turned into a link or a submodule, or from one. */
export function isEdit({ before, after }: Change): boolean {
  return before.mode.slice(0, 3) === after.mode.slice(0, 3);
}

/** `output` also has whatever else the flags ask for, such as the changed lines. */
export async function diffBetween(
  { top }: Source,
  from: string,
  to: string,
  flags: readonly string[],
): Promise<{ changes: Change[]; output: string }> {
  const diff = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"];
  const output = (await gitBytes(top, [...diff, ...flags, from, to, "--"])).toString("latin1");
  const changes = Array.from(
    output.matchAll(RAW_RECORD),
    ([, oldMode = "", mode = "", oldId = "", id = "", name = ""]) => ({
      name,
      before: { mode: oldMode, id: oldId },
      after: { mode, id },
    }),
  );
  return { changes, output };
}
