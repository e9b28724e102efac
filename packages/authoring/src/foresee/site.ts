import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Policy } from "@dwp/contract";
import { surfacesOverlap } from "@dwp/io";
import { listOf, type PlanFile } from "../file/schema.ts";

/** A plan, with its paths from the root, and the repository and machine that it is to run on. */
export interface Site {
  readonly plan: PlanFile;
  readonly policy: Policy;
  readonly root: string;
  isInstalled(program: string): boolean;
}

/** Whether a path is there now, or some task may make it. */
export function mayExist(site: Site, path: string): boolean {
  return /[$~*]/.test(path) || existsSync(resolve(site.root, path)) || mayChange(site, path);
}

export function mayChange({ plan }: Site, path: string): boolean {
  return plan.tasks.some(({ touches, tests }) =>
    surfacesOverlap([...listOf(touches ?? plan.paths ?? "."), ...listOf(tests)], [path]),
  );
}
