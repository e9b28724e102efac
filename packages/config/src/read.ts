import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { readJsonFile } from "@dwp/io";
import { isJsonObject } from "@dwp/wire";
import { installedAddons } from "./installed.ts";
import {
  type Config,
  type ConfigFile,
  type ConfigSource,
  REPOSITORY_FILE,
  resolveConfig,
  USER_FILE,
} from "./resolve.ts";

export interface ConfigLocation {
  /** The folder that holds `.dwp`. Without one, only the user's file is read. */
  readonly repository?: string;
  /** Defaults to the user's home folder. */
  readonly home?: string;
}

/** Reads and resolves both files. Never throws: whatever is wrong is in `warnings`. */
export function readConfig({ repository, home = homedir() }: ConfigLocation = {}): Config {
  const user = readConfigFile(home, USER_FILE);
  const installed = installedAddons(home);
  // In the home folder the two are one file, whose problems must not be told twice.
  if (repository === undefined || resolve(repository) === resolve(home))
    return resolveConfig([user], installed);
  return resolveConfig([readConfigFile(repository, REPOSITORY_FILE), user], installed);
}

/** The repository of a path at or below `.dwp/plans/<name>`. Purely textual: the path need not exist. */
export function repositoryOfPlan(planPath: string): string | undefined {
  const parts = resolve(planPath).split(sep);
  const index = parts.findLastIndex(
    (part, at) => part === ".dwp" && parts[at + 1] === "plans" && at + 2 < parts.length,
  );
  return index === -1 ? undefined : parts.slice(0, index).join(sep) || sep;
}

export function configPath(folder: string): string {
  return join(resolve(folder), ".dwp", "config.json");
}

export function readConfigFile(folder: string, label: ConfigSource): ConfigFile {
  const path = configPath(folder);
  try {
    // lstat, so that a dangling link is reported and not taken for an absent file.
    if (!lstatSync(path, { throwIfNoEntry: false })) return { label, content: {} };
    const { value } = readJsonFile(path);
    if (isJsonObject(value)) return { label, content: value };
    return { label, content: {}, problem: `${path} is not a JSON object` };
  } catch (error) {
    const cause = (error as Error).message
      .replace(`Cannot read ${path}: `, "")
      .replace(path, "it")
      .replace(/\.$/, "");
    return { label, content: {}, problem: `${path} unreadable (${cause})` };
  }
}

/** `"run": {"stay": true}`: a run never switches the person's checkout to its result. The user's file comes first. */
export function staysInCheckout({ repository, home = homedir() }: ConfigLocation): boolean {
  const files = [
    readConfigFile(home, USER_FILE),
    ...(repository ? [readConfigFile(repository, REPOSITORY_FILE)] : []),
  ];
  const stated = files.map(({ content: { run } }) => (isJsonObject(run) ? run.stay : undefined));
  return stated.find((stay) => typeof stay === "boolean") === true;
}
