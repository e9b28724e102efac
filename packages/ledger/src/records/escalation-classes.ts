import type { Payload } from "@dwp/journal";

export const CLASS_NAMES = ["C1", "C2", "C3", "C4", "C5", "C6", "C7"] as const;

export type EscalationClass = (typeof CLASS_NAMES)[number];

interface Meaning {
  readonly title: string;
  readonly category: Payload<"intervention">["category"];
}

/** The only reasons to stop for a person, each with the journal's nearest category. */
export const CLASSES: Readonly<Record<EscalationClass, Meaning>> = {
  C1: { title: "authority", category: "new_authority" },
  C2: { title: "consent screen", category: "new_authority" },
  C3: { title: "irreducible ambiguity", category: "missing_intent" },
  C4: { title: "quality conflict", category: "engineering_rescue" },
  C5: { title: "damage", category: "environment_repair" },
  C6: { title: "terms", category: "new_authority" },
  C7: { title: "capacity exhausted", category: "environment_repair" },
};

export const CLASS_LIST = CLASS_NAMES.map((name) => `${name} ${CLASSES[name].title}`).join(", ");

export function classNamed(word: string | undefined): EscalationClass | undefined {
  return CLASS_NAMES.find((name) => name === word?.trim().toUpperCase());
}
