import { declaredAbilities, type EffectiveAbilities, effectiveAbilities } from "@dwp/abilities";
import type { Abilities } from "@dwp/config";
import { orThrow } from "@dwp/wire";
import type { OptionValues, Session } from "../../shell/command.ts";
import { objectFlag } from "./payload.ts";

export const ABILITY_OPTIONS = {
  caps: { value: "JSON", help: `what this host can do, such as '{"meter_spend": true}'` },
  "host-only": { help: "leave addons out" },
} as const;

export type AbilityFlags = Partial<OptionValues<typeof ABILITY_OPTIONS>>;

export function capsOf({ caps = "{}" }: AbilityFlags): Partial<Abilities> {
  return orThrow(declaredAbilities(objectFlag("--caps", caps)));
}

/** Finds the effective abilities and shows their warnings. It may run programs, so call it before taking a lock. */
export async function abilitiesIn(
  repository: string,
  flags: AbilityFlags,
  { env, warn }: Session,
): Promise<EffectiveAbilities> {
  const found = await effectiveAbilities({
    repository,
    declared: capsOf(flags),
    hostOnly: flags["host-only"],
    env,
  });
  for (const warning of found.warnings) warn(warning);
  return found;
}
