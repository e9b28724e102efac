/* A closed plan is retired: it is reached only by its name. The mark is a file, so that a hook need not open the plan. */
import { join } from "node:path";
import { isFile } from "@dwp/io";
import { Refusal } from "@dwp/wire";
import { listPlans, type PlanFolder } from "./select.ts";

export const CLOSED_FILE = "closed.json";

export function isClosed(dir: string): boolean {
  return isFile(join(dir, CLOSED_FILE));
}

/** The plans that a command or a hook may pick when none is named. */
export function activePlans(plansDir: string): PlanFolder[] {
  return listPlans(plansDir).filter(({ dir }) => !isClosed(dir));
}

export function closedRefusal({
  dir,
  contract,
}: {
  dir: string;
  contract: { plan: string };
}): Refusal | undefined {
  if (!isClosed(dir)) return undefined;
  return new Refusal({
    code: "plan_closed",
    message: `${contract.plan} is closed.`,
    next: `To open it again: dwp plans close --plan ${contract.plan} --undo`,
  });
}
