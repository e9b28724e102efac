import { realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { isProgram } from "@dwp/io";
import { captureProcess } from "@dwp/io/process";
import { shellWord } from "@dwp/wire/shell";

/** The running dwp, and where it was started. */
export interface Installation {
  /** The real path of its `dwp.cjs`. */
  readonly script: string;
  readonly version: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** The words that start this dwp from any folder. */
export type Launcher = readonly [program: string, ...args: string[]];

export const PLAIN: Launcher = ["dwp"];

/** Matches any launcher as `commandLine` spells it, whichever machine wrote it. */
export const ANY_LAUNCHER = String.raw`(?:dwp|node .*dwp\.cjs'?)`;

/** Plain `dwp` if that is this program; GNU binutils installs another of the same name. */
export async function findLauncher({ script, version, cwd, env }: Installation): Promise<Launcher> {
  const found = dwpOnPath(env);
  if (found === undefined) return ["node", script];
  if (realpathSync(found) === script) return PLAIN;
  // pnpm and version managers put a wrapper on PATH, not a link.
  const { stdout } = await captureProcess({ command: [found, "--version"], cwd, env, timeoutSeconds: 10 });
  return stdout.trim() === version ? PLAIN : ["node", script];
}

/** `npx` and package scripts add `node_modules/.bin` for one command only, so an agent would not have it. */
export function dwpOnPath({ PATH = "" }: NodeJS.ProcessEnv): string | undefined {
  return PATH.split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.endsWith("node_modules/.bin"))
    .map((folder) => join(folder, "dwp"))
    .find(isProgram);
}

export function commandLine(launcher: Launcher, ...args: string[]): string {
  return [...launcher, ...args].map(shellWord).join(" ");
}
