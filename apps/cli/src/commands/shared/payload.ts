import type { Actor } from "@dwp/journal";
import { isJsonObject, type JsonObject, orThrow, parseDocument, Refusal } from "@dwp/wire";
import type { OptionValues } from "../../shell/command.ts";

export const ACTOR_OPTIONS = {
  "actor-kind": {
    value: "KIND",
    choices: ["helper", "agent", "host_adapter", "human"],
    default: "agent",
    help: "who is acting",
  },
  "actor-identity": { value: "NAME", default: "caller", help: "the actor's name" },
} as const;

export function actorOf(options: OptionValues<typeof ACTOR_OPTIONS>): Actor {
  return { kind: options["actor-kind"], identity: options["actor-identity"] };
}

/** Reads a flag whose value is a JSON object. */
export function objectFlag(flag: string, text: string): JsonObject {
  const { value } = orThrow(parseDocument(text, flag));
  if (isJsonObject(value)) return value;
  throw new Refusal({
    code: "invalid_json",
    message: `${flag} must be a JSON object.`,
    next: `Pass it as ${flag} '{"key": "value"}'.`,
  });
}
