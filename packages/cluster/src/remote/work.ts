/* The git side of a plan: its work branch, and the private refs and snapshots that its records point at. */
import { git, headOf, isAncestor } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { attemptOf, isTaskDone, latestObservedRunOf } from "@dwp/ledger/queries";
import { Refusal } from "@dwp/wire";
import { branchOf, listBranches, SAVED_REFS, standInOf } from "@dwp/workspace/internal";
import { badPublication, type Publication } from "./publication.ts";

export interface LocalRef {
  readonly name: string;
  readonly commit: string;
  /** The worktree that is on it, or the empty string. */
  readonly checkout: string;
}

export const workBranch = (plan: string): string => branchOf({ contract: { plan } });

/**
 * `work` is HEAD for a plan that has no branch, and `refs` are its other branches and private refs. The branch of a
 * plan that is done by hand comes only from a pull, and follows HEAD so that no record leaves without its work.
 */
export async function gatherWork(
  root: string,
  plan: string,
  { isRun, before }: { isRun: boolean; before: Publication | undefined },
): Promise<Pick<Publication, "work" | "by_hand" | "refs">> {
  const found = await sharedRefs(root, plan);
  const branch = found.find(({ name }) => name === `refs/heads/${workBranch(plan)}`);
  const refs = Object.fromEntries(
    found.filter((ref) => ref !== branch).map(({ name, commit }) => [name, commit]),
  );
  const by_hand = !isRun && (!branch || before?.by_hand === true);
  const follows = by_hand && branch && !branch.checkout && (await isAncestor(root, branch.commit, "HEAD"));
  if (follows) await git(root, ["update-ref", branch.name, "HEAD", branch.commit]);
  const work = branch && !follows ? branch.commit : await headOf(root);
  if (work) return { work, by_hand, refs };
  throw new Refusal({
    code: "not_a_repository",
    message: `${root} has no commit to publish.`,
    next: "Make a commit.",
  });
}

/** The plan's refs as other clones should have them: each branch at its head, and nothing that was merely saved here. */
export async function sharedRefs(root: string, plan: string): Promise<LocalRef[]> {
  const branches = (await listBranches({ top: root }, `dwp/${plan}/`)).map(
    ({ branch, head = "", checkout = "" }) => ({
      name: `refs/heads/${branch}`,
      commit: head,
      checkout,
    }),
  );
  const isOwn = ({ name }: LocalRef): boolean =>
    [SAVED_REFS, standInOf("dwp/")].some((start) => name.startsWith(start));
  return [...branches, ...(await listRefs(root, [`refs/dwp/*/${plan}/**`])).filter((ref) => !isOwn(ref))];
}

/** The starting revisions and trees by which unfinished tasks will be judged, as far as git still has them. */
export async function objectsInUse(plan: Plan): Promise<{ commits: string[]; trees: string[] }> {
  const ids = plan.contract.tasks.flatMap((task) => {
    const attempt = attemptOf(plan, task.id);
    if (!attempt || isTaskDone(plan, task)) return [];
    const runs = task.gate_intent.map(({ criterion }) => latestObservedRunOf(plan, task.id, criterion));
    const seen = runs.flatMap((run) => [run?.mark?.before, run?.mark?.tree]);
    return [attempt.fingerprint?.revision, attempt.baseline, ...seen];
  });
  const input = [...new Set(ids)].flatMap((id) => (id && /^[0-9a-f]+$/.test(id) ? `${id}\n` : [])).join("");
  const found = input && (await git(plan.root, ["cat-file", "--batch-check"], { input }));
  const ofType = (type: string): string[] => found.match(new RegExp(`^\\w+(?= ${type} )`, "gm")) ?? [];
  return { commits: ofType("commit"), trees: ofType("tree") };
}

export function assertOwnRefs({ plan, refs }: Publication): void {
  const pattern = new RegExp(`^refs/(heads/dwp|dwp/[\\w-]+)/${plan}/\\S+$`);
  const foreign = Object.keys(refs).find((name) => !pattern.test(name));
  if (foreign) throw badPublication(`${foreign} is not a ref of ${plan}`);
}

async function listRefs(root: string, patterns: readonly string[]): Promise<LocalRef[]> {
  const format = "--format=%(refname) %(objectname) %(worktreepath)%00";
  const listing = await git(root, ["for-each-ref", format, ...patterns]);
  return Array.from(
    listing.matchAll(/(\S+) (\w+) ([^\0]*)\0/g),
    ([, name = "", commit = "", checkout = ""]) => ({
      name,
      commit,
      checkout,
    }),
  );
}
