import { statSync } from "node:fs";
import { join } from "node:path";
import { findRepositoryRoot, isDirectory, listDir } from "@dwp/io";
import { Refusal, someOf } from "@dwp/wire";

export interface PlanFolder {
  readonly name: string;
  readonly dir: string;
  /** Absent for an unnumbered folder. */
  readonly id: number | undefined;
  readonly slug: string;
}

const NUMBERED = /^PLAN_(\d{3,})_([a-z0-9]+(?:_[a-z0-9]+){1,4})$/;

export function plansDirOf(cwd: string, env: NodeJS.ProcessEnv): string {
  return join(env.DWP_DIR?.startsWith("/") ? env.DWP_DIR : join(findRepositoryRoot(cwd), ".dwp"), "plans");
}

/** Numbered folders by id, then the others by name. */
export function listPlans(plansDir: string): PlanFolder[] {
  const rank = ({ id }: PlanFolder): number => id ?? Number.MAX_VALUE;
  return listDir(plansDir)
    .filter((name) => name.startsWith("PLAN_") && isDirectory(join(plansDir, name)))
    .map((name) => planFolder(plansDir, name))
    .sort((a, b) => rank(a) - rank(b));
}

/** The folder need not exist. */
export function planFolder(plansDir: string, name: string): PlanFolder {
  const [, id, slug = name.slice("PLAN_".length)] = NUMBERED.exec(name) ?? [];
  return { name, dir: join(plansDir, name), id: id === undefined ? undefined : Number(id), slug };
}

/** A selector is a folder name, an id, a slug or `latest`. */
export function selectPlan(plansDir: string, selector: string): PlanFolder {
  return selectAmong(listPlans(plansDir), selector, plansDir);
}

/** `plans` are in the order of `listPlans`, and `place` says where they are. */
export function selectAmong(plans: readonly PlanFolder[], selector: string, place: string): PlanFolder {
  const [match, ...others] = matching(plans, selector);
  if (match && others.length === 0) return match;
  const names = (match ? [match, ...others] : plans).map(({ name }) => name);
  throw new Refusal({
    code: match ? "plan_ambiguous" : "plan_not_found",
    message: match
      ? `'${selector}' matches several plans: ${someOf(names)}.`
      : `No plan matches '${selector}' in ${place}.`,
    next: names.length > 0 ? `Name one of ${someOf(names)}.` : "Make one with `dwp new`.",
  });
}

function matching(plans: readonly PlanFolder[], selector: string): PlanFolder[] {
  const exact = plans.filter(({ name }) => name === selector || name === `PLAN_${selector}`);
  const key = selector.replace(/^PLAN_/, "");
  if (exact[0]?.name === selector) return exact;
  if (key === "latest") return latest(plans);
  if (/^\d+$/.test(key)) return plans.filter(({ id }) => id === Number(key));
  return plans.filter((plan) => plan.slug === key || exact.includes(plan));
}

function latest(plans: readonly PlanFolder[]): PlanFolder[] {
  const highest = plans.findLast(({ id }) => id !== undefined)?.id;
  if (highest !== undefined) return plans.filter(({ id }) => id === highest);
  const changedAt = ({ dir }: PlanFolder): number => statSync(dir, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return plans.toSorted((a, b) => changedAt(b) - changedAt(a)).slice(0, 1);
}
