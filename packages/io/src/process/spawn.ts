/* The one module that starts processes. */
import { type ChildProcess, type StdioOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { withoutTags } from "./tag.ts";

interface Surroundings {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Starts a process that leads a new group and session, so that the terminal's signals do not reach it. */
export function spawnGroup(
  [program = "", ...args]: readonly string[],
  options: Surroundings & { readonly stdio: StdioOptions },
): ChildProcess {
  return spawn(program, args, { ...options, detached: true });
}

/** Starts a process that outlives us, and also the turn or the check that we are part of. Gives its pid. Its output is added to `log`. */
export async function startDetached(
  command: readonly string[],
  { cwd, env, log }: Surroundings & { readonly log?: string },
): Promise<number> {
  const output = log === undefined ? "ignore" : openSync(log, "a", 0o600);
  const child = spawnGroup(command, { cwd, env: withoutTags(env), stdio: ["ignore", output, output] });
  if (output !== "ignore") closeSync(output);
  if (child.pid === undefined) await once(child, "spawn");
  child.unref();
  return child.pid as number;
}

/** Waits for a quick program, as an exit handler must. Empty if it cannot be run. */
export function outputNow([program = "", ...args]: readonly string[], env: NodeJS.ProcessEnv): string {
  return spawnSync(program, args, { encoding: "utf8", env, maxBuffer: Infinity }).stdout ?? "";
}
