/* How a task's `touches` become its surface, which decides what may run beside it. */
import type { Policy } from "@dwp/contract";
import { lockfileAt } from "@dwp/contract/internal";
import { listOf, type TaskEntry } from "../file/schema.ts";

/** It overlaps every other surface, so a task that has it runs alone. */
export const WHOLE_REPOSITORY = ".";

export function touchesOf(task: TaskEntry): string[] {
  return listOf(task.touches ?? task.child?.repo ?? WHOLE_REPOSITORY);
}

export function namesNoPaths(task: TaskEntry): boolean {
  return task.touches === undefined && task.child === undefined;
}

/**
 * Tasks may share a lockfile, since one that conflicts is generated again. So lockfiles stay out of a task's surface,
 * unless the task touches nothing else.
 */
export function splitTouches(
  touches: readonly string[],
  { lockfiles }: Pick<Policy, "lockfiles">,
): { surface: string[]; lockfiles: string[] } {
  const isShared = (path: string): boolean => lockfiles === true && lockfileAt(path) !== undefined;
  if (touches.every(isShared)) return { surface: [...touches], lockfiles: [] };
  return { surface: touches.filter((path) => !isShared(path)), lockfiles: touches.filter(isShared) };
}
