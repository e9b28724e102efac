import { delimiter, resolve } from "node:path";
import { isProgram } from "@dwp/io";
import { type Account, isShipped, viaOf } from "../account/account.ts";
import { accountEnv, type Env, expandHome, unsetSources } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";

const LAUNCHERS = { agentkit: "ak", herdr: "herdr-peers" };

/**
 * Why the account's agent cannot start, or undefined if it can. It starts nothing and reads no credential,
 * so a missing login shows only in a run. `cwd` is where a relative program is looked for.
 */
export function whyUnavailable(account: Account, env: Env, cwd: string): string | undefined {
  const [unset] = unsetSources(account, env);
  if (unset) return `the variable ${unset} is not set`;
  const via = viaOf(account);
  // What a third party's transport needs is found by its addon's detection.
  if (!isShipped(via)) return undefined;
  const [program = ""] = via === "direct" ? programOf(account, env) : [LAUNCHERS[via]];
  if (program.includes("/"))
    return isProgram(resolve(cwd, program)) ? undefined : `${program} is missing or not executable`;
  const folders = (accountEnv(account, env).PATH ?? "").split(delimiter);
  return folders.some((folder) => isProgram(resolve(cwd, folder, program)))
    ? undefined
    : `${program} is not on PATH`;
}

export function programOf(account: Account, env: Env): string[] {
  return (account.command ?? [agentCliOf(account.kind).launch.program]).map((word) => expandHome(word, env));
}

/** Why the account cannot work for a plan that asks for a sandbox, if it cannot. */
export function whyUnconfinable(account: Account): string | undefined {
  const via = viaOf(account);
  if (via !== "direct") return `the plan asks for a sandbox, and an agent of ${via} cannot be put in one`;
  if (agentCliOf(account.kind).needs) return undefined;
  return `the plan asks for a sandbox, inside which ${account.kind} cannot start its own`;
}
