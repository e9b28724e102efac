import { Refusal } from "@dwp/wire";

/** What a host can do. The set is closed. */
export const ABILITIES = [
  "stop_agent",
  "meter_spend",
  "meter_tokens",
  "meter_wall_clock",
  "cancel_children",
  "model_routing",
  "subagents",
  "telemetry",
] as const;

export type Ability = (typeof ABILITIES)[number];
export type Abilities = Readonly<Record<Ability, boolean>>;

/** The standard's eight addons and `direct`, sorted. */
export const ADDON_KEYS = [
  "agentkit",
  "ai-diff-reviewer",
  "dailybot",
  "dependency-upgrade",
  "design-system",
  "devcontainer",
  "direct",
  "herdr",
  "vim",
] as const;

export type AddonKey = (typeof ADDON_KEYS)[number];

export const ADDON_KEY = /^[a-z][a-z0-9-]{0,63}$/;

export const isAbility = (name: string): name is Ability => (ABILITIES as readonly string[]).includes(name);

export const isAddonKey = (key: string): key is AddonKey => (ADDON_KEYS as readonly string[]).includes(key);

export function addonKeyOf(key: string, installed: readonly string[]): string | Refusal {
  if (isAddonKey(key) || installed.includes(key)) return key;
  return new Refusal({
    code: "unknown_addon",
    message: `'${key}' is not an addon this pack ships.`,
    next: `Name one of: ${[...ADDON_KEYS, ...installed].join(", ")}. To add another's: dwp config install DIR`,
  });
}
