import { isRefusal } from "@dwp/wire/internal";
import { type HookCall, hookCallOf } from "./call.ts";
import type { HookRequest } from "./request.ts";

export type HookName = "start" | "stop" | "failure" | "guard" | "status-line";

/** Gives what to print, if anything. */
type Handler = (call: HookCall) => Promise<string | undefined>;

// Each is loaded on demand, because an agent calls hooks hundreds of times in a plan.
const HANDLERS: Readonly<Record<HookName, Handler>> = {
  start: async (call) => (await import("./start.ts")).onStart(call),
  stop: async (call) => (await import("./stop.ts")).onStop(call),
  failure: async (call) => (await import("./failure.ts")).onFailure(call),
  guard: async (call) => (await import("./guard.ts")).onGuard(call),
  "status-line": async (call) => (await import("./status-line.ts")).onStatusLine(call),
};

const ownStatusLine: Handler = async (call) => (await import("./status-line.ts")).ownStatusLine(call);

/** These refusals only mean that the hook has nothing to do here, so they are not worth a warning. */
const NOTHING_TO_DO = [
  "plan_not_found",
  "plan_ambiguous",
  "not_materialized",
  "other_generation",
  "not_the_lead",
] as const;

/** Gives what the agent CLI should read on the hook's stdout, if anything. A failure becomes a warning. */
export async function runHook(name: HookName, request: HookRequest): Promise<string | undefined> {
  const call = hookCallOf(request);
  const output = await attempt(HANDLERS[name], call);
  if (name !== "status-line" || !request.keepOwnStatusLine) return output;
  return (await attempt(ownStatusLine, call)) ?? output;
}

async function attempt(handle: Handler, call: HookCall): Promise<string | undefined> {
  try {
    return await handle(call);
  } catch (error) {
    if (!isRefusal(error, ...NOTHING_TO_DO))
      call.session.warn(`dwp hook: ${error instanceof Error ? error.message : error}`);
    return undefined;
  }
}
