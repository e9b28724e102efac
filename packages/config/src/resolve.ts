import { byCodePoint, isJsonObject, type Json, type JsonObject } from "@dwp/wire";
import { type Ability, ADDON_KEYS, type AddonKey, isAbility, isAddonKey } from "./names.ts";
import { isNote, isVersionTag } from "./schema.ts";

export const REPOSITORY_FILE = ".dwp/config.json";
export const USER_FILE = "~/.dwp/config.json";

export type ConfigSource = typeof REPOSITORY_FILE | typeof USER_FILE;

export interface ConfigFile {
  readonly label: ConfigSource;
  /** Empty for a file that is absent or unreadable. */
  readonly content: JsonObject;
  /** Why the file could not be used, starting with its path. */
  readonly problem?: string;
}

export interface AddonSetting {
  readonly enabled: boolean;
  readonly version: string | null;
  readonly note?: string;
  /** The file that decided, or null if neither names the addon. */
  readonly source: ConfigSource | null;
}

export interface InstalledAddon extends AddonSetting {
  /** It holds the addon's `addon.json`. */
  readonly folder: string;
}

export interface ConfigWarning {
  /** `file` concerns a whole file, and so every section. */
  readonly about: "file" | "addons" | "benchmark" | "decisions" | "host";
  readonly message: string;
}

export interface Config {
  readonly addons: Readonly<Record<AddonKey, AddonSetting>>;
  /** Third parties' addons, by key, if the person has installed any. */
  readonly installed?: Readonly<Record<string, InstalledAddon>>;
  readonly benchmark: { readonly enabled: boolean; readonly learnings: boolean };
  readonly host: Readonly<Partial<Record<Ability, { value: boolean; source: ConfigSource }>>>;
  /** For the standard's skill: whether agents debate a hard decision. Absent means `auto`. */
  readonly decisions?: { readonly debate: "auto" | "off"; readonly source: ConfigSource };
  /** One for each problem, whether or not the other file hides the value. */
  readonly warnings: readonly ConfigWarning[];
}

type Warn = (about: ConfigWarning["about"], message: string) => void;

const BENCHMARK_OFF = { enabled: false, learnings: false };
const UNNAMED: AddonSetting = { enabled: false, version: null, source: null };
const ENTRY_FIELDS = ["enabled", "note", "version"];

/** `files` has the repository's first. A bad value turns its setting off and warns; nothing throws. */
export function resolveConfig(files: readonly ConfigFile[], folders: ReadonlyMap<string, string>): Config {
  const warnings: ConfigWarning[] = [];
  const warn: Warn = (about, message) =>
    warnings.push({ about, message: `${about === "file" ? "addons" : about}: ${message}` });

  const benchmarks = files.map((file) => readBenchmark(file, warn));
  const registries = files.map((file) => ({ label: file.label, entries: readRegistry(file, folders, warn) }));
  const settingsOf = (key: string): AddonSetting[] =>
    registries.flatMap(({ label, entries }) => readEntry(key, entries[key], label, warn) ?? []);
  const addons = ADDON_KEYS.map((key) => [key, settingsOf(key)[0] ?? UNNAMED]);
  const installed = [...folders].map(([key, folder]) => [
    key,
    { ...consentTo(key, settingsOf(key), warn), folder },
  ]);
  // The host record describes a machine, so here the user's file outranks the repository's.
  const hosts = files.toReversed().map((file) => readHost(file, warn));
  const decisions = files.map((file) => readDecisions(file, warn)).find(Boolean);
  return {
    addons: Object.fromEntries(addons),
    ...(installed.length > 0 && { installed: Object.fromEntries(installed) }),
    benchmark: benchmarks.find(Boolean) ?? BENCHMARK_OFF,
    ...(decisions && { decisions }),
    host: Object.assign({}, ...hosts.toReversed()),
    warnings,
  };
}

/** Of the addons that dwp ships. */
export function enabledAddons(config: Config): AddonKey[] {
  return ADDON_KEYS.filter((key) => config.addons[key].enabled);
}

/** Shipped and installed ones together, sorted. */
export function allEnabledAddons(config: Config): string[] {
  const installed = Object.entries(config.installed ?? {}).flatMap(([key, { enabled }]) =>
    enabled ? key : [],
  );
  return [...enabledAddons(config), ...installed].sort(byCodePoint);
}

/** The warnings that a reader of one section must show. */
export function warningsAbout(config: Config, ...topics: ConfigWarning["about"][]): string[] {
  return config.warnings.filter(({ about }) => topics.includes(about)).map(({ message }) => message);
}

/** Anybody can write a repository's file, so it may turn a third party's code off, but never on. */
function consentTo(key: string, settings: readonly AddonSetting[], warn: Warn): AddonSetting {
  const decisive = settings.find(({ enabled, source }) => !enabled || source === USER_FILE);
  if (!decisive && settings.length > 0)
    warn("addons", `${REPOSITORY_FILE} cannot enable '${key}'; to run its code: dwp config enable ${key}`);
  return decisive ?? UNNAMED;
}

function readBenchmark({ label, content }: ConfigFile, warn: Warn): Config["benchmark"] | undefined {
  const { benchmark } = content;
  if (benchmark === undefined) return undefined;
  if (!isJsonObject(benchmark)) {
    warn("benchmark", `${label} "benchmark" is not an object; benchmark disabled`);
    return BENCHMARK_OFF;
  }
  const { enabled, learnings = null } = benchmark;
  if (typeof enabled !== "boolean") {
    warn("benchmark", `"benchmark.enabled" is not a boolean; benchmark disabled (${label})`);
    return BENCHMARK_OFF;
  }
  if (enabled && learnings !== null && typeof learnings !== "boolean") {
    warn("benchmark", `"benchmark.learnings" is not a boolean; learnings disabled (${label})`);
  }
  return { enabled, learnings: enabled && learnings === true };
}

function readDecisions(
  { label: source, content: { decisions } }: ConfigFile,
  warn: Warn,
): Config["decisions"] {
  if (decisions === undefined) return undefined;
  const { debate = "auto" } = isJsonObject(decisions) ? decisions : { debate: null };
  if (debate === "auto" || debate === "off") return { debate, source };
  warn("decisions", `${source} "decisions.debate" is not "auto" or "off"; debate is off`);
  return { debate: "off", source };
}

function readRegistry(file: ConfigFile, installed: ReadonlyMap<string, string>, warn: Warn): JsonObject {
  if (file.problem) warn("file", `${file.problem}; the file is ignored`);
  const entries = sectionOf(file, "addons", warn);
  for (const key of sortedKeys(entries).filter((key) => !isAddonKey(key) && !installed.has(key))) {
    warn("addons", `${file.label} key '${key}' is not an addon this pack ships; ignored`);
  }
  return entries;
}

function readEntry(
  key: string,
  entry: Json | undefined,
  source: ConfigSource,
  warn: Warn,
): AddonSetting | undefined {
  if (entry === undefined) return undefined;
  const problem = entryProblem(entry);
  if (!problem) return { ...UNNAMED, ...(entry as Partial<AddonSetting>), source };
  warn("addons", `${source} key '${key}' ${problem}; not enabled`);
  return { ...UNNAMED, source };
}

function entryProblem(entry: Json): string | undefined {
  if (!isJsonObject(entry)) return "is not an object";
  const unknown = sortedKeys(entry).filter((field) => !ENTRY_FIELDS.includes(field));
  if (unknown.length > 0) return `has unknown fields (${unknown.join(", ")})`;
  if (entry.enabled === undefined) return '"enabled" is missing';
  if (typeof entry.enabled !== "boolean") return '"enabled" is not a boolean';
  if ("version" in entry && !isVersionTag(entry.version)) return '"version" is not a tag such as v1.2.3';
  if ("note" in entry && !isNote(entry.note)) return '"note" is not a one-line string of 1-200 characters';
  return undefined;
}

function readHost(file: ConfigFile, warn: Warn): Config["host"] {
  const record = sectionOf(file, "host", warn);
  const stated = sortedKeys(record).flatMap((name) => {
    const value = record[name];
    if (isAbility(name) && typeof value === "boolean") return [[name, { value, source: file.label }]];
    const problem = isAbility(name) ? "is not a boolean" : "is not in the closed set";
    warn("host", `${file.label} capability '${name}' ${problem}; ignored`);
    return [];
  });
  return Object.fromEntries(stated);
}

function sectionOf({ label, content }: ConfigFile, name: "addons" | "host", warn: Warn): JsonObject {
  const { [name]: section = {} } = content;
  if (isJsonObject(section)) return section;
  warn(name, `${label} "${name}" is not an object; ignored`);
  return {};
}

function sortedKeys(object: JsonObject): string[] {
  return Object.keys(object).sort(byCodePoint);
}
