/* Bringing a clone's branches and private refs in line with published ones, with no loss. */

import { isDirectory } from "@dwp/io";
import { git, isAncestor, tryGit } from "@dwp/io/git";
import { commitSnapshot } from "@dwp/io/internal";
import { lookAtCheckout, standInOf } from "@dwp/workspace/internal";
import type { Publication } from "./publication.ts";
import { type LocalRef, sharedRefs, workBranch } from "./work.ts";

export interface WorkChange {
  readonly published: Publication;
  /** What this clone last exchanged: whatever is still as it was then can be replaced with no loss. */
  readonly before: Publication | undefined;
  /** For a run, which changes no checkout. A branch that one stands on gets a stand-in. */
  readonly sparesCheckouts?: boolean;
}

/** A local ref that the publication moves. */
export interface Move extends LocalRef {
  readonly to: string;
  /** It holds commits that were never published, or is a task's branch whose checkout has edits. */
  readonly isUnpublished: boolean;
  readonly hasEdits: boolean;
}

export async function movesOf(
  root: string,
  { published, before, sparesCheckouts }: WorkChange,
): Promise<Move[]> {
  const [wanted, known] = [refsOf(published), before ? refsOf(before) : {}];
  const moves: Move[] = [];
  for (const local of await sharedRefs(root, published.plan)) {
    const { name, commit, checkout } = local;
    const to = wanted[name];
    if (to === undefined || to === commit) continue;
    const isTasks = name !== `refs/heads/${workBranch(published.plan)}`;
    const hasEdits =
      isTasks &&
      !sparesCheckouts &&
      isDirectory(checkout) &&
      !(await lookAtCheckout({ top: checkout, prefix: "" })).isClean;
    const isKept = commit === known[name] || (await isAncestor(root, commit, to));
    moves.push({ ...local, to, hasEdits, isUnpublished: hasEdits || !isKept });
  }
  return moves;
}

/** Gives the refs, under `aside`, that keep what had not been published. */
export async function adoptWork(
  root: string,
  { published, before, sparesCheckouts }: WorkChange,
  moves: readonly Move[],
  aside: string,
): Promise<string[]> {
  const asideOf = ({ name }: Move): string => name.replace("refs/", `${aside}/`);
  for (const move of moves) {
    if (move.hasEdits) await takeEditsAway(move.checkout, asideOf(move));
    else if (move.isUnpublished) await git(root, ["update-ref", asideOf(move), move.commit]);
  }

  const [wanted, known] = [refsOf(published), before ? refsOf(before) : {}];
  const local = await sharedRefs(root, published.plan);
  const standIn = (name: string): string[] =>
    name.startsWith("refs/heads/") ? [standInOf(name.slice("refs/heads/".length))] : [];
  const commands = local
    .filter(({ name, commit, checkout }) => !wanted[name] && commit === known[name] && !checkout)
    .flatMap(({ name }) => [name, ...standIn(name)].map((ref) => `delete ${ref}\n`));
  for (const [name, commit] of Object.entries(wanted)) {
    const { checkout = "", commit: here } = local.find((ref) => ref.name === name) ?? {};
    if (here === commit) continue;
    const isSpared = sparesCheckouts && checkout !== "";
    if (!isSpared && isDirectory(checkout)) await moveCheckout(checkout, commit);
    if (isSpared) commands.push(`update ${standIn(name)[0]} ${commit}\n`);
    else commands.push(`update ${name} ${commit}\n`, ...standIn(name).map((ref) => `delete ${ref}\n`));
  }
  await git(root, ["update-ref", "--stdin"], { input: commands.join("") });
  return moves.filter(({ isUnpublished }) => isUnpublished).map(asideOf);
}

/** Moves a checkout and its branch. Git refuses if that would overwrite an edit. */
async function moveCheckout(cwd: string, commit: string): Promise<void> {
  // Otherwise a file that was only touched counts as edited.
  await tryGit(cwd, ["update-index", "-q", "--refresh"]);
  await git(cwd, ["reset", "--quiet", "--keep", commit]);
}

async function takeEditsAway(cwd: string, ref: string): Promise<void> {
  const saved = await commitSnapshot(cwd, { ref, message: "Edits that had not been published" });
  await git(cwd, ["reset", "--quiet", saved]);
}

function refsOf({ plan, work, refs }: Publication): Record<string, string> {
  return { ...refs, [`refs/heads/${workBranch(plan)}`]: work };
}
