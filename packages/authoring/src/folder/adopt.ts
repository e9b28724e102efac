import { join, relative, resolve } from "node:path";
import { isFile, readText, writeAtomic } from "@dwp/io";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { assertAccess } from "@dwp/ledger/rules";
import { orThrow, Refusal } from "@dwp/wire";
import { Practice } from "../compile/practice.ts";
import { planFileOf } from "../compile/reverse.ts";
import { parsePlanFile } from "../file/read.ts";
import { writePlanFile } from "../file/write.ts";
import { readLink, writeLink } from "./link.ts";
import { amendmentOf, type Proposal } from "./propose.ts";

export interface AdoptRequest {
  readonly cwd: string;
  /** Default: the plan's own plan file, else `plan.yaml` in its folder, where it changes no task's tree. */
  readonly out?: string;
  readonly overwrite?: boolean;
}

/** Writes a plan's YAML, with the checks and grants that its journal shows in use. It amends nothing. */
export async function adoptPlan(ref: PlanRef, { cwd, out, overwrite }: AdoptRequest): Promise<Proposal> {
  await assertAccess(ref, "person");
  const practice = new Practice();
  const plan = openPlan(ref, { visit: ({ event }) => practice.see(event) });
  const file =
    out === undefined ? (readLink(plan.dir)?.file ?? join(plan.dir, "plan.yaml")) : resolve(cwd, out);
  const name = relative(cwd, file);
  const text = await writePlanFile(planFileOf(practice.applyTo(plan.contract)));
  const proposal = amendmentOf(plan, orThrow(await parsePlanFile(text, name)));

  if (isFile(file) && !overwrite && readText(file) !== text) {
    throw new Refusal({
      code: "file_exists",
      message: `${name} is already there with other content, and was left as it is.`,
      next: "Pass --overwrite to replace it, or --out FILE to write another.",
    });
  }
  writeAtomic(file, text);
  writeLink(plan.dir, { file, contractId: plan.contractId });
  return { ...proposal, file };
}
