import { homedir } from "node:os";
import { join } from "node:path";
import { isFile, readText, resolveInside } from "@dwp/io";

const BUILD_FOLDER = /^\s*(?:build\.)?target-dir\s*=\s*["'](.*?)["']/m;

/** Where the person's Cargo builds, if a variable or a settings file names a place that a workspace would share. */
export function cargoTargetOf(top: string, env: NodeJS.ProcessEnv): string | undefined {
  const settingIn = (folder: string): string | undefined => {
    const file = [join(folder, "config.toml"), join(folder, "config")].find((name) => isFile(name));
    return file && BUILD_FOLDER.exec(readText(file))?.[1];
  };
  const named = env.CARGO_TARGET_DIR || env.CARGO_BUILD_TARGET_DIR;
  if (named) return named;
  const own = settingIn(join(top, ".cargo"));
  // A workspace has the repository's settings too, and reads a path inside it as its own.
  if (own !== undefined) return !own.startsWith("/") && resolveInside(top, own) ? undefined : own;
  return settingIn(env.CARGO_HOME || join(env.HOME ?? homedir(), ".cargo"));
}
