import { lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { findSecret, withLock, writeAtomic } from "@dwp/io";
import { isJsonObject, type Json, type JsonObject, orThrow, prettyJson, Refusal } from "@dwp/wire";
import { installedAddons } from "./installed.ts";
import { ABILITIES, addonKeyOf, isAbility } from "./names.ts";
import { configPath, readConfigFile } from "./read.ts";
import { REPOSITORY_FILE } from "./resolve.ts";
import { isNote, isVersionTag } from "./schema.ts";

export interface AddonEntry {
  readonly enabled: boolean;
  readonly version?: string;
  readonly note?: string;
}

type Section = "addons" | "benchmark" | "decisions" | "host";

/** Replaces the addon's entry. With `keepExisting`, a recorded decision stays. Gives the entry now on file. */
export async function setAddon(
  repository: string,
  key: string,
  { enabled, version, note }: AddonEntry,
  { keepExisting = false } = {},
): Promise<Json> {
  const addon = orThrow(addonKeyOf(key, [...installedAddons().keys()]));
  if (version !== undefined && !isVersionTag(version)) {
    throw invalid(`The version '${version}' is not a tag.`, "Give one such as v1.2.3 or v7.0.0-beta.1.");
  }
  if (note !== undefined) checkNote(note);
  const entry = { enabled, ...(version && { version }), ...(note && { note }) };
  const addons = await updateSection(repository, "addons", (old) =>
    keepExisting ? { [addon]: entry, ...old } : { ...old, [addon]: entry },
  );
  return addons[addon] as Json;
}

/** Gives the whole `host` record. */
export async function setHostAbility(repository: string, name: string, value: boolean): Promise<JsonObject> {
  if (!isAbility(name)) {
    throw invalid(`'${name}' is not a host capability.`, `Name one of: ${ABILITIES.join(", ")}.`);
  }
  return updateSection(repository, "host", (old) => ({ ...old, [name]: value }));
}

/** Gives the whole `benchmark` object. */
export function setBenchmark(
  repository: string,
  flag: "enabled" | "learnings",
  value: boolean,
): Promise<JsonObject> {
  return updateSection(repository, "benchmark", (old) => ({ ...old, [flag]: value }));
}

/** Gives the whole `decisions` object. */
export function setDebate(repository: string, debate: "auto" | "off"): Promise<JsonObject> {
  return updateSection(repository, "decisions", (old) => ({ ...old, debate }));
}

/** The keys that the repository's file names, validly or not. Throws if the writer would refuse the file. */
export function recordedAddons(repository: string): string[] {
  return Object.keys(readForUpdate(repository, "addons").section);
}

/** The repository's file and one section of it. Throws if writing them back could lose something. */
function readForUpdate(repository: string, name: Section): { file: JsonObject; section: JsonObject } {
  const path = configPath(repository);
  const link = [dirname(path), path].find((at) => lstatSync(at, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link) throw unwritable(`${link} is a symbolic link`);
  const { content, problem } = readConfigFile(repository, REPOSITORY_FILE);
  if (problem) throw unwritable(problem);
  const { [name]: section = {} } = content;
  if (section === null && name === "addons") return { file: content, section: {} };
  if (!isJsonObject(section)) throw unwritable(`"${name}" in ${path} is not an object`);
  return { file: content, section };
}

async function updateSection(
  repository: string,
  name: Section,
  change: (section: JsonObject) => JsonObject,
): Promise<JsonObject> {
  const path = configPath(repository);
  // Checked before the lock too, since the lock is itself a write into `.dwp`.
  readForUpdate(repository, name);
  mkdirSync(dirname(path), { recursive: true });
  return withLock(join(dirname(path), ".config.lock"), {}, () => {
    const { file, section } = readForUpdate(repository, name);
    const changed = change(section);
    writeAtomic(path, prettyJson({ ...file, [name]: changed }));
    return changed;
  });
}

function checkNote(note: string): void {
  if (!isNote(note)) throw invalid("A note must be one line of 1-200 characters.", "Reword the note.");
  if (findSecret(note)) {
    throw invalid("The note seems to hold a secret, and this file is tracked.", "Leave the secret out.");
  }
}

function invalid(message: string, next: string): Refusal {
  return new Refusal({ code: "invalid_setting", message, next });
}

function unwritable(problem: string): Refusal {
  return new Refusal({
    code: "config_unwritable",
    message: `${problem}, so nothing was written.`,
    next: "Correct it or move it away, then run the command again.",
  });
}
