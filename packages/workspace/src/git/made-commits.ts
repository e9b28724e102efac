/* What this process knows of the commits that it made. A commit never changes, so git need not be asked about them. */

export interface Change {
  /** Raw, from the top of the repository. */
  readonly name: string;
  readonly before: Version;
  readonly after: Version;
}

/** Both are zeros where there is no such file. */
interface Version {
  readonly mode: string;
  readonly id: string;
}

export interface MadeCommit {
  readonly tree: string;
  readonly parents: readonly string[];
  /** How it differs from its first parent, if its maker knew. */
  readonly changes?: readonly Change[];
}

const MOST_KEPT = 1000;
const made = new Map<string, MadeCommit>();

export function noteCommit(commit: string, facts: MadeCommit): void {
  if (/^[0-9a-f]+$/.test(facts.tree)) made.set(commit, facts);
  if (made.size > MOST_KEPT) made.delete(made.keys().next().value as string);
}

export function madeCommit(commit: string): MadeCommit | undefined {
  return made.get(commit);
}

/** False only means that it cannot be told from here. */
export function isKnownAncestor(ancestor: string, commit: string): boolean {
  const reached = new Set([commit]);
  for (const one of reached) {
    if (one === ancestor) return true;
    for (const parent of made.get(one)?.parents ?? []) reached.add(parent);
  }
  return false;
}
