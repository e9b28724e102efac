import { isControlled } from "@dwp/contract";
import type { FieldPath } from "@dwp/wire";
import { type CheckEntry, listOf, type PlanFile } from "../file/schema.ts";
import { checksOf } from "./checks.ts";

/** A command of the plan, wherever the file has it. */
export interface PlanCommand {
  readonly path: FieldPath;
  readonly text: string;
  /** Where it runs, from the root. */
  readonly folder: string;
  /** For a task's check. */
  readonly check?: CheckEntry;
  readonly hasControl?: boolean;
}

/** The plan's paths must be those from the root. */
export function commandsOf({
  tasks,
  invariants = [],
  setup,
  suite,
  cwd: folder = ".",
}: PlanFile): PlanCommand[] {
  const listed = (field: string, texts: string | string[] | undefined): PlanCommand[] =>
    listOf(texts).map((text, at) => ({ path: [field, at], text, folder }));
  const checks = tasks.flatMap((task, at) =>
    checksOf(task).flatMap(({ path, entry, criterion }): PlanCommand[] =>
      entry.run === undefined || path[0] === "child"
        ? []
        : [
            {
              path: ["tasks", at, ...path],
              text: entry.run,
              folder: entry.cwd ?? folder,
              check: entry,
              hasControl: isControlled(criterion),
            },
          ],
    ),
  );
  return [
    ...listed("setup", setup),
    ...checks,
    ...invariants.flatMap(({ check: text }, at) =>
      text ? { path: ["invariants", at, "check"], text, folder } : [],
    ),
    ...listed("suite", suite),
  ];
}
