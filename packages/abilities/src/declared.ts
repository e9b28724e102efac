import { ABILITIES, type Abilities, isAbility } from "@dwp/config";
import { inlineJson, isJsonObject, Refusal } from "@dwp/wire";

/** Checks what a host says of itself, as `--caps` carries it. */
export function declaredAbilities(value: unknown): Partial<Abilities> | Refusal {
  if (!isJsonObject(value)) return invalid("Host capabilities must be a JSON object.");
  for (const [name, stated] of Object.entries(value)) {
    if (!isAbility(name)) {
      return new Refusal({
        code: "unknown_ability",
        message: `unknown host capability '${name}': the set is closed, and one is never invented.`,
        next: `Name only: ${ABILITIES.join(", ")}.`,
      });
    }
    if (typeof stated !== "boolean") {
      return invalid(`Host capability '${name}' must be true or false, not ${inlineJson(stated)}.`);
    }
  }
  return value;
}

/** All eight, with false for each that is not stated. */
export function allAbilities(stated: Partial<Abilities>): Abilities {
  return Object.fromEntries(ABILITIES.map((name) => [name, stated[name] === true])) as Abilities;
}

function invalid(message: string): Refusal {
  return new Refusal({ code: "invalid_abilities", message, next: `Write it as '{"subagents": true}'.` });
}
