import { renameSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Contract } from "@dwp/contract";
import { createExclusive, isDirectory, isFile } from "@dwp/io";
import { openPlan, type PlanFolder, plansDirOf } from "@dwp/ledger";
import { hasContract, MANIFEST_FILE, rootOf } from "@dwp/ledger/folder";
import { allocatePlan } from "@dwp/ledger/internal";
import { instantOf, orThrow, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { newHeading } from "../compile/contract.ts";
import { compile } from "../compile/index.ts";
import { isSameName, nameOf, slugOf } from "../file/names.ts";
import { withCwd } from "../file/read.ts";
import { starterFor } from "../file/starter.ts";
import { foresee } from "../foresee/index.ts";
import { projectCommands } from "../project/commands.ts";
import { DRAFT_FILE, readPlanFile, updateReadme, writeDraft } from "./files.ts";
import { planLinkedTo, writeLink } from "./link.ts";
import { likelyCwd } from "./plan-cwd.ts";

export interface Invocation {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface Drafted {
  readonly dir: string;
  readonly draftFile: string;
  readonly contract: Contract;
  readonly warnings: string[];
  /** False if the file's unapproved plan was brought up to date instead. */
  readonly created: boolean;
}

/** Writes a commented `plan.yaml` in `cwd`, and gives its path. */
export function writeStarter(cwd: string): string {
  const file = join(cwd, "plan.yaml");
  if (createExclusive(file, starterFor(projectCommands(cwd)))) return file;
  throw new Refusal({
    code: "file_exists",
    message: "plan.yaml is already here, and was left as it is.",
    next: "dwp new plan.yaml",
  });
}

/** Gives a plan file its folder, README and draft contract. A file with a mistake leaves nothing behind. */
export async function draftPlan(given: string, { cwd, env }: Invocation): Promise<Drafted> {
  const file = resolve(cwd, given);
  const written = await readPlanFile(file, cwd);
  const slug = slugOf(written.plan.name);
  const plansDir = plansDirOf(cwd, env);
  const root = rootOf(join(plansDir, slug));
  const source = withCwd(written, likelyCwd(written.plan, { root, cwd, file }));
  const heading = newHeading(`PLAN_${slug}`, "(not approved yet)", instantOf(Date.now()));
  const compiled = orThrow(compile(source, heading));

  const earlier = planLinkedTo(plansDir, file);
  const isUnapproved = earlier && !hasContract(earlier.dir) && !isFile(join(earlier.dir, MANIFEST_FILE));
  if (earlier && !isUnapproved && isNamed(earlier, source.plan.name))
    throw alreadyApproved(relative(cwd, file), earlier);
  keepOutOfGit(plansDir);
  const dir = isUnapproved ? renamed(earlier, slug) : (await allocatePlan(plansDir, slug)).dir;

  const contract = { ...compiled.contract, plan: basename(dir) };
  writeLink(dir, { file });
  updateReadme(dir, contract);
  writeDraft(dir, contract);
  return {
    dir,
    draftFile: join(dir, DRAFT_FILE),
    contract,
    warnings: [...compiled.warnings, ...(await foresee(source, contract, { root, env }))],
    created: !isUnapproved,
  };
}

/** Only a new folder ignores itself: whoever has plans already may commit them on purpose. */
function keepOutOfGit(plansDir: string): void {
  if (!isDirectory(plansDir)) createExclusive(join(plansDir, ".gitignore"), "*\n");
}

function isNamed(folder: PlanFolder, name: string): boolean {
  return hasContract(folder.dir)
    ? isSameName(nameOf(openPlan(folder).contract), name)
    : folder.slug === slugOf(name);
}

function renamed({ dir, name, slug: old }: PlanFolder, slug: string): string {
  const target = join(dirname(dir), name.slice(0, -old.length) + slug);
  renameSync(dir, target);
  return target;
}

function alreadyApproved(file: string, { name }: PlanFolder): Refusal {
  return new Refusal({
    code: "already_approved",
    message: `${file} is already the approved plan ${name}.`,
    next: `Run \`dwp approve ${shellWord(file)}\` to amend it, or give the file another \`name\` to make a new plan.`,
  });
}
