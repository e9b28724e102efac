import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { isFile, readText, resolveInside, writeAtomic } from "@dwp/io";
import { Refusal } from "@dwp/wire";
import type { Plan } from "./open.ts";

/** Names that would be taken for a record even if no such file exists yet. */
const RECORD = /^(contracts\/|journal.*\.ndjson$|(contract|manifest|state|pool)\.json$|evidence\.jsonl$)/;

/** Writes a report where the caller asked. Inside the plan it replaces a report of its own kind and nothing else. */
export function writeReport(
  plan: Plan,
  path: string,
  text: string,
  isSameKind: (text: string) => boolean,
): void {
  const inPlan = resolveInside(plan.dir, path);
  const name = inPlan && relative(realpathSync(plan.dir), inPlan);
  if (name && (RECORD.test(name) || (isFile(inPlan) && !isSameKind(readText(inPlan))))) {
    throw new Refusal({
      code: "would_overwrite_plan",
      message: `${name} belongs to the plan, so nothing was written over it.`,
      next: "Give --out another file.",
    });
  }
  writeAtomic(path, text);
}
