import { existsSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { fileTaken, projectCommands } from "@dwp/authoring/internal";
import type { RunOutcome } from "@dwp/delegation/internal";
import { findRepositoryRoot, redactSecrets, stateHome, writeAtomic } from "@dwp/io";
import { isAncestor } from "@dwp/io/git";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { countOf, isRefusal, Refusal } from "@dwp/wire";
import { openRepository, type Repository } from "@dwp/workspace";
import { branchOf, commitAt, lookAtCheckout, stateOfBranch } from "@dwp/workspace/internal";
import { type Material, plannerBrief, planningNotes, type Rejection, type Situation } from "./brief.ts";
import { type CurrentPlan, currentPlan, type Where } from "./current.ts";
import { planIn } from "./reply.ts";
import { type Planner, type Staffing, withPlanner } from "./session.ts";
import { type Destination, type Proposed, submit, unusable } from "./submit.ts";

export interface PlanRequest extends Destination, Staffing {
  readonly goal: string;
  readonly material?: readonly Material[] | undefined;
  readonly onProgress?: ((line: string) => void) | undefined;
}

/** What the planning itself took. A sum is absent if the account reports none. */
export interface Spent {
  readonly account: string;
  readonly turns: number;
  readonly tokens: number | undefined;
  readonly costUsd: number | undefined;
}

export interface Planned extends Proposed {
  readonly spent: Spent;
}

/** How often mistakes are handed back. */
const CORRECTIONS = 3;
const MOST_MATERIAL_BYTES = 400_000;

/** Has a read-only agent write a plan for the goal, or an edit of the current plan, and saves it for approval. */
export async function planGoal(request: PlanRequest): Promise<Planned> {
  const { cwd, out, material = [], onProgress } = request;
  if (out !== undefined && existsSync(resolve(cwd, out))) throw fileTaken(resolve(cwd, out), cwd);
  if (material.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) > MOST_MATERIAL_BYTES)
    throw tooMuchMaterial();
  const situation = await situationAt(request);
  const repository = await openRepository(findRepositoryRoot(cwd));
  const commit = await commitToStudy(repository, situation.current, request);
  return withPlanner(repository, commit, request, (planner) => {
    onProgress?.(`${planner.account.name} is studying the repository.`);
    return converse(planner, situation, request);
  });
}

/** What an agent needs to write a plan here: the guide, the repository's commands and the current plan. */
export async function planningGuide(where: Where): Promise<string> {
  return planningNotes(await situationAt(where), where.env);
}

/** Takes a plan that the caller wrote as `planGoal` takes a planner's. It throws the mistakes. */
export async function proposePlan(text: string, to: Destination): Promise<Proposed> {
  return submit(planIn(text) ?? text, (await situationAt(to)).current, to);
}

async function situationAt(where: Where): Promise<Situation> {
  if (isDelegate(where.env)) throw depthRefusal("make a plan");
  const commands = projectCommands(findRepositoryRoot(where.cwd));
  return { commands, current: await currentPlan(where), mustEdit: where.plan !== undefined };
}

/** What a run would start from: an unfinished plan's branch if it has one, else `HEAD`. */
async function commitToStudy(
  repository: Repository,
  current: CurrentPlan | undefined,
  { onProgress }: PlanRequest,
): Promise<string> {
  if (!(await lookAtCheckout(repository, current?.file)).isClean)
    onProgress?.(
      "The planner reads the last commit, without your uncommitted changes. Pass notes with --from.",
    );
  const branch =
    current?.dir &&
    (await stateOfBranch(repository, branchOf({ contract: { plan: basename(current.dir) } })));
  const head = await commitAt(repository, "HEAD");
  const tip = branch ? branch.head : undefined;
  return tip && (await isAncestor(repository.top, head, tip)) ? tip : head;
}

async function converse(planner: Planner, situation: Situation, request: PlanRequest): Promise<Planned> {
  const { goal, material = [], cwd, env, signal, onProgress } = request;
  const folder = relative(findRepositoryRoot(cwd), cwd);
  const turns: RunOutcome[] = [];
  for (let rejection: Rejection | undefined; ; ) {
    const turn = await planner.ask(
      plannerBrief({ ...situation, goal, material, checkout: planner.cwd, folder, rejection }, env),
    );
    turns.push(turn);
    if (signal?.aborted) throw interrupted();
    if (turn.status !== "finished") throw plannerFailed(planner, turn);
    const text = planIn(turn.text);
    try {
      if (text === undefined) throw unusable("The reply holds no plan in a complete fenced `yaml` block.");
      return { ...(await submit(text, situation.current, request)), spent: spentOn(planner, turns) };
    } catch (error) {
      if (!isRefusal(error, "invalid_plan_file", "secret_found")) throw error;
      rejection = { text: text ?? turn.text, mistakes: error.message };
    }
    if (turns.length > CORRECTIONS) throw noUsablePlan(rejection, turns.length, request);
    onProgress?.(`Handing the plan back (${turns.length} of ${CORRECTIONS}): ${rejection.mistakes}`);
  }
}

function spentOn({ account }: Planner, turns: readonly RunOutcome[]): Spent {
  const sum = (amounts: (number | undefined)[]): number | undefined =>
    amounts.some((amount) => amount !== undefined)
      ? amounts.reduce<number>((total, amount) => total + (amount ?? 0), 0)
      : undefined;
  return {
    account: account.name,
    turns: turns.length,
    tokens: sum(turns.map(({ tokens }) => tokens?.total)),
    costUsd: sum(turns.map(({ cost_usd }) => cost_usd)),
  };
}

/** The last reply was paid for and may be nearly right, so it is kept. */
function noUsablePlan({ text, mistakes }: Rejection, turns: number, { cwd, env }: Where): Refusal {
  const kept = join(stateHome(env), "dwp/planner", `${basename(findRepositoryRoot(cwd))}-${Date.now()}.yaml`);
  writeAtomic(kept, redactSecrets(text, env));
  return new Refusal({
    code: "no_usable_plan",
    message: `The planner gave no usable plan in ${countOf(turns, "turn")}. ${mistakes}`,
    next: `Its last reply is in ${kept}. Copy that here, correct it and run \`dwp new FILE\`; or try another --account.`,
  });
}

function plannerFailed({ account }: Planner, { status, reason }: RunOutcome): Refusal {
  return new Refusal({
    code: "planner_failed",
    message: `${account.name} wrote no plan: ${reason ?? status}`,
    next: "Run the command again once that is settled, or name another account with --account.",
  });
}

function interrupted(): Refusal {
  return new Refusal({
    code: "interrupted",
    message: "Interrupted, so no plan was written.",
    next: "Run the command again.",
  });
}

function tooMuchMaterial(): Refusal {
  return new Refusal({
    code: "limit_exceeded",
    message: "The material is larger than the limit of 400 kB.",
    next: "Commit it, and name its path in the goal: the planner reads the repository.",
  });
}
