import { isJsonObject } from "@dwp/wire";
import { personsVerbIn, verbIn } from "../rules/persons-verbs.ts";
import type { HookRequest } from "./request.ts";

/** Denies the person's verbs for an agent CLI that has no rule for it. It stops a mistake, not a determined agent. */
export async function onGuard(request: HookRequest): Promise<string | undefined> {
  const { tool_input: tool } = request.input;
  const line = isJsonObject(tool) && typeof tool.command === "string" ? tool.command : "";
  const verb = personsVerbIn(line) ?? (await humansBlockerLiftedBy(line, request));
  if (verb === undefined) return undefined;
  return JSON.stringify({
    decision: "block",
    reason: `dwp ${verb} records a person's authority. Ask the person to run it.`,
  });
}

/** An agent may lift a blocker that waits for the lead, so only the records tell whose verb this is. */
async function humansBlockerLiftedBy(line: string, request: HookRequest): Promise<string | undefined> {
  const verb = verbIn(line, ["ledger unblock"]);
  if (verb === undefined) return undefined;
  const [{ hookCallOf }, { unfinishedPlans }, { blockerOf }] = await Promise.all([
    import("./call.ts"),
    import("./plans.ts"),
    import("@dwp/ledger/queries"),
  ]);
  const blockers = unfinishedPlans(hookCallOf(request).session).flatMap((plan) => blockerOf(plan) ?? []);
  return blockers.some(({ resolver }) => resolver !== "lead") ? verb : undefined;
}
