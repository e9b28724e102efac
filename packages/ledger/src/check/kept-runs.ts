/* The newest runs of a task's checks, test by test. They save running them again, and are no part of the records. */
import { mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile, readText, redactSecrets, writeAtomic } from "@dwp/io";
import type { CheckRun, Pairing } from "@dwp/proof/internal";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";

export const KEPT_RUNS_DIR = ".test-runs";
const FORMAT = "dwp/kept-run/v1";

export interface RunSlot {
  readonly task: string;
  readonly criterion: string;
  /** The command. A run of another one is not given back. */
  readonly check: string;
  readonly pairing: Pairing | "after";
}

export interface KeptRun extends CheckRun {
  /** The commit or tree on which it ran. */
  readonly files: string;
}

const fits = lazyGuard(() => {
  const status = z.enum(["passed", "failed", "skipped"]);
  const tests = z.array(z.object({ name: z.string(), file: z.optional(z.string()), status }));
  return z.object({
    schema: z.literal(FORMAT),
    check: z.string(),
    files: z.string(),
    passed: z.boolean(),
    report: z.optional(z.object({ tests, exited: z.optional(z.array(z.string())) })),
  });
});

export function keepRun(plan: { readonly dir: string }, slot: RunSlot, run: KeptRun): void {
  const path = pathOf(plan, slot);
  const text = JSON.stringify({ schema: FORMAT, check: slot.check, ...run }, (key, value) =>
    key === "name" || key === "check" ? redactSecrets(value) : value,
  );
  mkdirSync(dirname(path), { recursive: true });
  writeAtomic(path, text);
}

export function keptRun(plan: { readonly dir: string }, slot: RunSlot): KeptRun | undefined {
  const path = pathOf(plan, slot);
  const kept = isFile(path) ? parseIfValid(readText(path), fits) : undefined;
  return kept?.check === redactSecrets(slot.check) ? kept : undefined;
}

/** The journal has the time only to the second, and by another clock than the files'. */
export function keepStartTime(plan: { readonly dir: string }, task: string): void {
  mkdirSync(join(plan.dir, KEPT_RUNS_DIR), { recursive: true });
  writeAtomic(join(plan.dir, KEPT_RUNS_DIR, `${task}.started`), "");
}

/** In milliseconds. Infinity if the task was not started by hand on this machine. */
export function startTimeOf(plan: { readonly dir: string }, task: string): number {
  return (
    statSync(join(plan.dir, KEPT_RUNS_DIR, `${task}.started`), { throwIfNoEntry: false })?.mtimeMs ?? Infinity
  );
}

function pathOf({ dir }: { readonly dir: string }, { task, criterion, pairing }: RunSlot): string {
  return join(dir, KEPT_RUNS_DIR, `${task}.${criterion}.${pairing}.json`);
}
