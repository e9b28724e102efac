import { mkdirSync, rmdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { explained, isFile, listDir, readText, withLock, writeAtomic } from "@dwp/io";
import { Refusal } from "@dwp/wire";
import { listPlans, type PlanFolder } from "./select.ts";

const COUNTER_FILE = ".next-plan-id";
/** The reference takes `flock` on the file `.plan-id.lock`, which Node cannot do, so that name is left to it. */
const LOCK_DIR = ".allocation.lock";

/** Creates the next numbered folder, `PLAN_<id>_<slug>`. An id is never given twice, even after its plan is deleted. */
export async function allocatePlan(
  plansDir: string,
  slug: string,
  { maxWords = 5 }: { maxWords?: number } = {},
): Promise<PlanFolder> {
  const refusal = slugRefusal(slug, maxWords);
  if (refusal) throw refusal;
  const parent = resolve(plansDir);
  explained("write", parent, () => mkdirSync(parent, { recursive: true }));
  return withLock(join(parent, LOCK_DIR), {}, () => {
    const counter = join(parent, COUNTER_FILE);
    const highest = listPlans(parent).findLast(({ id }) => id !== undefined)?.id ?? 0;
    for (let id = Math.max(readCounter(counter), highest + 1); ; id++) {
      writeAtomic(counter, `${id + 1}\n`);
      const folder = claim(parent, id, slug);
      if (folder) return folder;
    }
  });
}

function slugRefusal(slug: string, maxWords: number): Refusal | undefined {
  const words = slug.split("_");
  if (words.length >= 2 && words.length <= maxWords && words.every((word) => /^[a-z0-9]+$/.test(word)))
    return undefined;
  return new Refusal({
    code: "invalid_slug",
    kind: "usage",
    message: `'${slug}' is not a plan slug: it needs 2 to ${maxWords} words of lowercase letters and digits, joined by underscores.`,
    next: "Choose one such as add_login_page.",
  });
}

function readCounter(path: string): number {
  const text = isFile(path) ? readText(path).trim() : "1";
  if (/^\d{1,15}$/.test(text) && Number(text) >= 1) return Number(text);
  throw new Refusal({
    code: "invalid_counter",
    message: `${path} does not hold a whole number of 1 or more.`,
    next: "Write the next plan's number in it, or delete it to count on from the highest plan.",
  });
}

function claim(plansDir: string, id: number, slug: string): PlanFolder | undefined {
  const name = `PLAN_${String(id).padStart(3, "0")}_${slug}`;
  const dir = join(plansDir, name);
  if (listDir(plansDir).includes(name)) return undefined;
  explained("write", dir, () => mkdirSync(dir));
  // The reference does not see our lock, and may have just given this id to another slug.
  if (listPlans(plansDir).every((plan) => plan.id !== id || plan.name === name))
    return { name, dir, id, slug };
  rmdirSync(dir);
  return undefined;
}
