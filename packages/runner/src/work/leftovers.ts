/* Which of the workspaces and refs that plans have left may go. */
import { dirname } from "node:path";
import { findRepositoryRoot, listDir } from "@dwp/io";
import { isPlanComplete, listPlans, openPlan, plansDirOf } from "@dwp/ledger";
import { hasContract, isClosed } from "@dwp/ledger/folder";
import { landingsOf, openDelegations } from "@dwp/ledger/queries";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { readLead } from "@dwp/succession";
import { isRefusal, Refusal, unlessRefused } from "@dwp/wire";
import { openRepository, type Saved, type Shelf, shelfOf } from "@dwp/workspace";
import {
  branchOf,
  holdsUnmerged,
  type Leftover,
  leftoversOn,
  removeLeftover,
  SAVED_REFS,
  stateOfBranch,
} from "@dwp/workspace/internal";

interface Invocation {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** `in_use`: a lead or an agent is at work, or that cannot be told. `deleted`: the plan's folder is gone. */
export type PlanStanding = "in_use" | "unfinished" | "finished" | "closed" | "deleted";

export interface PlanLeftovers {
  readonly shelf: Shelf;
  readonly standing: PlanStanding;
  readonly leftovers: readonly Leftover[];
  /** By a commit of the plan's branch: the one that `dwp land` made of it. Hooks may have changed its files. */
  readonly landedAs: ReadonlyMap<string, string>;
}

export type KeptFor = "in_use" | "needed" | "checked_out" | "unmerged";

export interface JudgedLeftover {
  readonly shelf: Shelf;
  readonly leftover: Leftover;
  /** Without a reason, it may go. */
  readonly keptFor?: KeptFor;
}

/** For each plan of the repository that has left something, or for the one named `only`. Reads only. */
export async function findLeftovers({ cwd, env }: Invocation, only?: string): Promise<PlanLeftovers[]> {
  const repository = await openRepository(findRepositoryRoot(cwd)).catch((error) =>
    isRefusal(error, "not_a_repository") ? undefined : Promise.reject(error),
  );
  if (!repository) return [];
  const dirs = new Map(listPlans(plansDirOf(cwd, env)).map(({ name, dir }) => [name, dir]));
  const shelved = listDir(dirname(shelfOf(repository, "any", env).dir)).filter((name) =>
    name.startsWith("PLAN_"),
  );
  const found: PlanLeftovers[] = [];
  for (const name of only ? [only] : new Set([...dirs.keys(), ...shelved])) {
    const shelf = shelfOf(repository, name, env);
    const leftovers = await leftoversOn(shelf);
    const dir = dirs.get(name);
    if (leftovers.length > 0)
      found.push({ shelf, leftovers, standing: await standingOf(dir, env), landedAs: landedAsIn(dir) });
  }
  return found;
}

/** Changes nothing but the index that dwp keeps beside a workspace. */
export async function judgeLeftovers({
  shelf,
  standing,
  leftovers,
  landedAs,
}: PlanLeftovers): Promise<JudgedLeftover[]> {
  const main = branchOf({ contract: shelf });
  const { head: result } = await stateOfBranch(shelf.repository, main);
  const reasonFor = async (leftover: Leftover): Promise<KeptFor | undefined> => {
    if (standing === "in_use") return "in_use";
    const isRef = leftover.kind === "ref";
    if (isRef && leftover.checkout) return "checked_out";
    if (isRef && isNeeded(leftover.name, standing)) return "needed";
    const landed = isRef && landedAs.get(leftover.commit);
    if (landed && !(await holdsUnmerged(shelf, { ...leftover, commit: landed }))) return undefined;
    const isResult = isRef && leftover.name.endsWith(`/${shelf.plan}/main`);
    return (await holdsUnmerged(shelf, leftover, isResult ? undefined : result)) ? "unmerged" : undefined;
  };
  const judged: JudgedLeftover[] = [];
  for (const leftover of leftovers) judged.push({ shelf, leftover, keptFor: await reasonFor(leftover) });
  return judged;
}

export async function removeLeftovers(
  judged: readonly JudgedLeftover[],
  env: NodeJS.ProcessEnv,
): Promise<Saved[]> {
  if (isDelegate(env)) throw depthRefusal("remove a plan's workspaces and refs");
  const saved: Saved[] = [];
  for (const { shelf, leftover, keptFor } of judged)
    if (!keptFor) saved.push(...(await removeLeftover(shelf, leftover)));
  return saved;
}

export function diskUsageText(leftovers: readonly Leftover[]): string {
  const mebibytes = leftovers.reduce((sum, one) => sum + (one.kind === "ref" ? 0 : one.bytes), 0) / 1024 ** 2;
  if (mebibytes < 1) return `${Math.ceil(mebibytes * 1024)} KiB`;
  return mebibytes < 1024 ? `${mebibytes.toFixed(1)} MiB` : `${(mebibytes / 1024).toFixed(1)} GiB`;
}

/** A run resumes from the branches, and a control goes back to a task's start. */
function isNeeded(ref: string, standing: PlanStanding): boolean {
  if (ref.startsWith(SAVED_REFS)) return false;
  return standing === "unfinished" || (standing === "finished" && ref.startsWith("refs/dwp/starts/"));
}

function landedAsIn(dir: string | undefined): Map<string, string> {
  const landed = dir === undefined ? [] : unlessRefused(() => landingsOf(openPlan({ dir })).landed);
  return new Map(landed?.map(({ result, commit }) => [result, commit]));
}

async function standingOf(dir: string | undefined, env: NodeJS.ProcessEnv): Promise<PlanStanding> {
  if (dir === undefined || !hasContract(dir)) return "deleted";
  try {
    const liveness = (await readLead(dir, env))?.liveness;
    const plan = openPlan({ dir });
    const isAtWork = plan.contract.tasks.some(({ id }) => openDelegations(plan, id).length > 0);
    if (isAtWork || liveness === "alive") return "in_use";
    if (isClosed(dir)) return "closed";
    return isPlanComplete(plan) ? "finished" : "unfinished";
  } catch (error) {
    if (error instanceof Refusal) return isClosed(dir) ? "closed" : "in_use";
    throw error;
  }
}
