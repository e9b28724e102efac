import { type Action, type Grant, permits } from "@dwp/pool/internal/grant";
import { isJsonObject } from "@dwp/wire";
import { personsVerbIn } from "../rules/persons-verbs.ts";
import type { HookRequest } from "./request.ts";

/** Answers Claude Code's question for an agent that dwp started, which has nobody else to ask. Silence is a no. */
export async function onPermit({
  input: { tool_input: tool, cwd },
  env,
}: HookRequest): Promise<string | undefined> {
  if (!env.DWP_GRANT || !isJsonObject(tool)) return undefined;
  const grant: Grant = JSON.parse(env.DWP_GRANT);
  const { command, file_path: path } = tool;
  const from = typeof cwd === "string" ? cwd : undefined;
  const action: Action =
    typeof command === "string"
      ? { kind: "run", command, from }
      : { kind: "change", paths: typeof path === "string" ? [path] : [] };
  if (!permits(grant, action) || (action.kind === "run" && personsVerbIn(action.command))) return undefined;
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
  });
}
