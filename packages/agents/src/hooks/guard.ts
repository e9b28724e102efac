import { isJsonObject } from "@dwp/wire";
import { personsVerbIn } from "../rules/persons-verbs.ts";
import type { HookRequest } from "./request.ts";

/** Denies the person's verbs for an agent CLI that has no rule for it. It stops a mistake, not a determined agent. */
export async function onGuard({ input: { tool_input: tool } }: HookRequest): Promise<string | undefined> {
  const verb =
    isJsonObject(tool) && typeof tool.command === "string" ? personsVerbIn(tool.command) : undefined;
  if (verb === undefined) return undefined;
  return JSON.stringify({
    decision: "block",
    reason: `dwp ${verb} records a person's authority. Ask the person to run it.`,
  });
}
