import { delimiter, isAbsolute, join, resolve } from "node:path";
import { isFile, isProgram, readText } from "@dwp/io";
import { captureProcess } from "@dwp/io/process";
import type { Descriptor } from "./descriptor.ts";

/** Where detection looks. */
export interface Machine {
  readonly repository: string;
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutSeconds: number;
  /** Where a detect command runs. */
  readonly cwd: string;
}

export type Detection =
  /** `output` is the command's stdout, or the `version:` line of a detected skill. */
  | { readonly detected: true; readonly output: string }
  | { readonly detected: false; readonly reason: string; readonly legacy?: true };

const SKILL_HEAD_LENGTH = 4096;

export async function detect(
  { detect: how }: Pick<Descriptor, "detect">,
  machine: Machine,
): Promise<Detection> {
  return how.command === undefined ? detectPaths(how, machine) : detectCommand(how.command, machine);
}

export function detectPaths(
  { paths = [], legacy_paths: legacy }: Descriptor["detect"],
  machine: Machine,
): Detection {
  const isPresent = (path: string): boolean => isFile(locate(path, machine));
  const found = paths.find(isPresent);
  if (found) return { detected: true, output: skillVersionLine(locate(found, machine)) };
  if (legacy?.every(isPresent)) {
    const reason = `installed without its interface surface (${paths.join(", ")}); upgrade it`;
    return { detected: false, reason, legacy: true };
  }
  return { detected: false, reason: `none of ${paths.join(", ")} present` };
}

/** The program as PATH spells it, which is relative if the entry is. */
export function findOnPath(program: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = env.PATH ? env.PATH.split(delimiter) : [];
  return folders.map((folder) => join(folder, program)).find(isProgram);
}

/** The text of a file that an addon keeps. Empty if it cannot be read, since no addon may fail a command. */
export function readAddonFile(path: string): string {
  try {
    return readText(path);
  } catch {
    return "";
  }
}

export function locate(path: string, { home, repository }: Machine): string {
  return path.startsWith("~/") ? resolve(home, path.slice(2)) : resolve(repository, path);
}

async function detectCommand(command: string, { cwd, env, timeoutSeconds }: Machine): Promise<Detection> {
  const [name = "", ...args] = command.trim().split(/ +/);
  const program = findOnPath(name, env);
  if (!program) return { detected: false, reason: `${name} not installed` };
  // Such an entry would let a checked-out repository choose the program.
  if (!isAbsolute(program)) {
    return { detected: false, reason: `${name} not installed, except through a relative PATH entry` };
  }
  const run = await captureProcess({ command: [program, ...args], cwd, env, timeoutSeconds });
  if (run.timedOut) return { detected: false, reason: `detect timed out after ${timeoutSeconds}s` };
  if (run.exitCode !== 0) return { detected: false, reason: `detect exited ${run.exitCode}` };
  return { detected: true, output: run.stdout };
}

function skillVersionLine(path: string): string {
  if (!path.endsWith("/SKILL.md")) return "";
  return /^\s*version:.*/m.exec(readAddonFile(path).slice(0, SKILL_HEAD_LENGTH))?.[0] ?? "";
}
