/* Reaching the terminal panes of Herdr. Its failures are reported, never thrown: the plan's records need no pane. */
import { readConfig, repositoryOfPlan } from "@dwp/config";
import { redactSecrets } from "@dwp/io";
import { type CapturedProcess, captureProcess } from "@dwp/io/process";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { addressOf } from "./rules/caller.ts";

const PANE_ADDRESS = /^([A-Za-z0-9][\w.-]{0,63}):([A-Za-z0-9]{1,32}:[A-Za-z0-9]{1,32})$/;
const CALL_SECONDS = 90;

const isStatus = lazyGuard(() => z.object({ state: z.string(), screen: z.optional(z.nullable(z.string())) }));

/** The caller is inside Herdr, and the person has enabled its addon. */
export function usesHerdr(planDir: string, env: NodeJS.ProcessEnv): boolean {
  return env.HERDR_ENV === "1" && readConfig({ repository: repositoryOfPlan(planDir) }).addons.herdr.enabled;
}

export const isPane = (name: string): boolean => PANE_ADDRESS.test(addressOf(name));

/** Types a notice into a pane. Gives the cause if that failed. */
export async function notifyPane(
  { from, to, text }: { from: string; to: string; text: string },
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const own = isPane(from) ? ["--pane", partsOf(from).pane] : [];
  // Later releases would wait ten minutes for a pane that shows a prompt.
  const impatient = { ...env, HERDR_PEERS_BLOCKED_WAIT: "0" };
  return failureOf(await run(["herdr-peers", "notify", addressOf(to), "-", ...own], impatient, text), env);
}

/** Its agent has ended its turn, or is stuck at a usage limit. */
export async function hasStopped(name: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const { stdout } = await run(["herdr-peers", "status", addressOf(name), "--json"], env);
  const { state = "", screen } = parseIfValid(stdout, isStatus) ?? {};
  return state === "idle" || state === "done" || (state !== "working" && screen === "usage_limit");
}

/** Gives the cause if that failed. */
export async function closePane(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { machine, pane } = partsOf(name);
  const where = machine === "local" ? [] : ["--machine", machine];
  return failureOf(await run(["herdr", ...where, "pane", "close", pane], env), env);
}

function partsOf(name: string): { machine: string; pane: string } {
  const [, machine = "", pane = ""] = PANE_ADDRESS.exec(addressOf(name)) ?? [];
  return { machine, pane };
}

function run(command: readonly string[], env: NodeJS.ProcessEnv, input?: string): Promise<CapturedProcess> {
  return captureProcess({ command, cwd: process.cwd(), env, input, timeoutSeconds: CALL_SECONDS });
}

function failureOf(
  { exitCode, missing, stderr }: CapturedProcess,
  env: NodeJS.ProcessEnv,
): string | undefined {
  if (exitCode === 0) return undefined;
  return missing ? "the program is not on PATH" : redactSecrets(stderr.trim(), env) || `exit ${exitCode}`;
}
