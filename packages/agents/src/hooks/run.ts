import { isRefusal } from "@dwp/wire";
import type { HookCall } from "./call.ts";
import type { HookRequest } from "./request.ts";

export type HookName = "start" | "stop" | "failure" | "guard" | "permit" | "status-line";

/** Gives what to print, if anything. */
type Handler = (request: HookRequest) => Promise<string | undefined>;

// Each is loaded on demand, because an agent calls hooks hundreds of times in a plan.
const HANDLERS: Readonly<Record<HookName, Handler>> = {
  start: async (request) => (await import("./start.ts")).onStart(await callOf(request)),
  stop: async (request) => (await import("./stop.ts")).onStop(await callOf(request)),
  failure: async (request) => (await import("./failure.ts")).onFailure(await callOf(request)),
  guard: async (request) => (await import("./guard.ts")).onGuard(request),
  permit: async (request) => (await import("./permit.ts")).onPermit(request),
  "status-line": async (request) => (await import("./status-line.ts")).onStatusLine(await callOf(request)),
};

const ownStatusLine: Handler = async (request) =>
  (await import("./status-line.ts")).ownStatusLine(await callOf(request));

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
  const output = await attempt(HANDLERS[name], request);
  if (name !== "status-line" || !request.keepOwnStatusLine) return output;
  return (await attempt(ownStatusLine, request)) ?? output;
}

/** This loads the ledger, which the guard does not need: it runs before each of an agent's shell commands. */
async function callOf(request: HookRequest): Promise<HookCall> {
  return (await import("./call.ts")).hookCallOf(request);
}

async function attempt(handle: Handler, request: HookRequest): Promise<string | undefined> {
  try {
    return await handle(request);
  } catch (error) {
    if (!isRefusal(error, ...NOTHING_TO_DO))
      request.warn(`dwp hook: ${error instanceof Error ? error.message : error}`);
    return undefined;
  }
}
