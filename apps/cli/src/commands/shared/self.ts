import { realpathSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, join } from "node:path";
import type { Installation } from "@dwp/agents/setup";
import manifest from "../../../package.json" with { type: "json" };
import type { Session } from "../../shell/command.ts";

/** The command that starts this very dwp. */
export function selfCommand(): string[] {
  return [process.execPath, entryPoint()];
}

/** Checks and agents that call `dwp` get this very one, however it was installed, and never binutils' program of that name. */
export function withSelfOnPath(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const dir = join(entryPoint(), "../bin");
  const others = env.PATH?.split(delimiter).filter((entry) => entry !== dir) ?? ["/usr/bin", "/bin"];
  return { ...env, PATH: [dir, ...others].join(delimiter) };
}

/** A name for this process among those of several machines. */
export function processName(): string {
  const [host] = /[A-Za-z0-9][\w-]*/.exec(hostname()) ?? ["host"];
  return `${host}-${process.pid}`;
}

export function installationOf({ cwd, env }: Session): Installation {
  return { script: entryPoint(), version: manifest.version, cwd, env };
}

/** A file that the build puts beside the program. */
export function bundledFile(name: string): string {
  return join(entryPoint(), "..", name);
}

function entryPoint(): string {
  return realpathSync.native(process.argv[1] as string);
}
