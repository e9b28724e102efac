import { homedir } from "node:os";
import {
  ABILITIES,
  type Abilities,
  type Ability,
  type AddonKey,
  type AddonSetting,
  allEnabledAddons,
  type Config,
  type ConfigLocation,
  type InstalledAddon,
  isAddonKey,
  readConfig,
  warningsAbout,
} from "@dwp/config";
import { orThrow } from "@dwp/wire";
import { declaredAbilities } from "./declared.ts";
import type { Machine } from "./detect.ts";
import { probeInstalled } from "./installed.ts";
import { type AddonStatus, probeAddon } from "./probe.ts";
import { descriptorOf } from "./shipped.ts";

export interface AbilityQuery extends ConfigLocation {
  /** What the caller says of its host. It outranks the `host` record, but cannot mask an addon. */
  readonly declared?: Partial<Abilities>;
  /** Leaves the addon registry out. */
  readonly hostOnly?: boolean;
  /** For finding and running detect commands. Defaults to the process's. */
  readonly env?: NodeJS.ProcessEnv;
  /** For each detect command. Defaults to 10. */
  readonly timeoutSeconds?: number;
  /** Opens a shipped addon's descriptor. Called for enabled addons only. */
  readonly describe?: (key: AddonKey) => unknown;
}

export interface EffectiveAbilities {
  readonly abilities: Abilities;
  /** For each ability: `host` if the host has it, then `addon:<key>` for each addon that gives it. */
  readonly sources: Readonly<Record<Ability, readonly string[]>>;
  readonly host_declared: Readonly<Partial<Record<Ability, string>>>;
  readonly addons: Readonly<Partial<Record<string, AddonStatus>>>;
  readonly deferred: Readonly<Partial<Record<string, string>>>;
  readonly warnings: readonly string[];
  readonly persisted: false;
}

interface Probed {
  readonly key: string;
  readonly status: AddonStatus;
  /** The registry's note, if it excuses the addon's absence. */
  readonly deferral?: string;
}

/** The host's abilities and those of its working addons, found afresh. A failing addon only warns. */
export async function effectiveAbilities(query: AbilityQuery = {}): Promise<EffectiveAbilities> {
  const declared = orThrow(declaredAbilities(query.declared ?? {}));
  const config = readConfig(query);
  const keys = query.hostOnly ? [] : allEnabledAddons(config);
  const probed = await Promise.all(keys.map((key) => probe(key, config, query)));

  const sourcesOf = (ability: Ability): string[] => [
    ...((declared[ability] ?? config.host[ability]?.value) ? ["host"] : []),
    ...probed
      .filter(({ status }) => status.compatible && status.provides.includes(ability))
      .map(({ key }) => `addon:${key}`),
  ];
  return {
    abilities: perAbility((ability) => sourcesOf(ability).length > 0),
    sources: perAbility(sourcesOf),
    host_declared: Object.fromEntries([
      ...Object.entries(config.host).map(([ability, { source }]) => [ability, `record:${source}`]),
      ...Object.keys(declared).map((ability) => [ability, "declared"]),
    ]),
    addons: Object.fromEntries(probed.map(({ key, status }) => [key, status])),
    deferred: Object.fromEntries(probed.flatMap(({ key, deferral }) => (deferral ? [[key, deferral]] : []))),
    warnings: [
      ...warningsAbout(config, "host"),
      ...(query.hostOnly ? warningsAbout(config, "file") : warningsAbout(config, "file", "addons")),
      ...probed.flatMap(warningsOf),
    ],
    persisted: false,
  };
}

export function machineOf(query: AbilityQuery): Machine {
  const { repository = process.cwd(), home = homedir(), env = process.env, timeoutSeconds = 10 } = query;
  return { repository, home, env, timeoutSeconds, cwd: process.cwd() };
}

async function probe(key: string, config: Config, query: AbilityQuery): Promise<Probed> {
  const probed = (status: AddonStatus, { note }: AddonSetting): Probed => ({
    key,
    status,
    deferral: status.descriptor_ok && !status.detected ? note : undefined,
  });
  if (isAddonKey(key)) {
    const described = (query.describe ?? descriptorOf)(key);
    return probed(await probeAddon(key, described, machineOf(query)), config.addons[key]);
  }
  const addon = config.installed?.[key] as InstalledAddon;
  return probed(await probeInstalled(key, addon.folder, machineOf(query)), addon);
}

function warningsOf({ key, status: { reason, provides }, deferral }: Probed): string[] {
  if (reason === null || deferral) return [];
  return [`addon ${key}: ${provides.length > 0 ? "enabled but contributes nothing — " : ""}${reason}`];
}

function perAbility<T>(valueFor: (ability: Ability) => T): Record<Ability, T> {
  return Object.fromEntries(ABILITIES.map((ability) => [ability, valueFor(ability)])) as Record<Ability, T>;
}
