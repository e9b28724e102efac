/* The plan that a request such as "also do X" may be about. */
import { join } from "node:path";
import { nameOf, previewPlan, readLink } from "@dwp/authoring/internal";
import { isFile, readText } from "@dwp/io";
import { isPlanComplete, locatePlan, openPlan, plansDirOf } from "@dwp/ledger";
import { activePlans, hasContract } from "@dwp/ledger/folder";
import { isTaskDone } from "@dwp/ledger/queries";
import { Refusal, unlessRefused } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";

export interface Where {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The plan to edit, by folder, number or slug. Without it, a proposal under a new name is a new plan. */
  readonly plan?: string | undefined;
}

export interface CurrentPlan {
  readonly name: string;
  readonly file: string;
  readonly text: string;
  /** None if the file has never been drafted. */
  readonly dir?: string | undefined;
  readonly doneTasks: readonly string[];
}

/** The plan that was named; else the newest that is unfinished; else the newest; else a `plan.yaml` that lies here. */
export async function currentPlan({ cwd, env, plan }: Where): Promise<CurrentPlan | undefined> {
  if (plan !== undefined) {
    const dir = locatePlan(plan, cwd, env);
    const file = fileOf(dir);
    if (file === undefined) throw noPlanFile(plan);
    return read(file, dir, cwd);
  }
  const dirs = activePlans(plansDirOf(cwd, env)).flatMap(({ dir }) =>
    unlessRefused(() => fileOf(dir)) ? dir : [],
  );
  // One file may have served plan after plan, and now describes only the last of them.
  const live = [...new Map(dirs.map((dir) => [fileOf(dir), dir])).values()].sort();
  const isFinished = (dir: string): boolean =>
    unlessRefused(() => isPlanComplete(openPlan({ dir }))) === true;
  const dir = live.findLast((one) => !isFinished(one)) ?? live.at(-1);
  const file = (dir && fileOf(dir)) ?? join(cwd, "plan.yaml");
  // A file that is no plan of ours, or has a mistake, cannot be built on. It is left alone all the same.
  return read(file, dir, cwd).catch((error) =>
    error instanceof Refusal ? undefined : Promise.reject(error),
  );
}

async function read(file: string, dir: string | undefined, cwd: string): Promise<CurrentPlan> {
  const text = readText(file);
  const approved = dir !== undefined && hasContract(dir) ? openPlan({ dir }) : undefined;
  const contract = approved?.contract ?? (await previewPlan(text, file, cwd)).contract;
  const done = contract.tasks.filter((task) => approved && isTaskDone(approved, task));
  return { name: nameOf(contract), file, text, dir, doneTasks: done.map(({ id }) => id) };
}

function fileOf(dir: string): string | undefined {
  const file = readLink(dir)?.file;
  return file !== undefined && isFile(file) ? file : undefined;
}

function noPlanFile(plan: string): Refusal {
  return new Refusal({
    code: "no_plan_file",
    message: `The plan ${plan} has no plan file to edit.`,
    next: `dwp adopt --plan ${shellWord(plan)}`,
  });
}
