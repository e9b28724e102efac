import { homedir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { redactSecrets, stateHome } from "@dwp/io";
import type { Account } from "./account.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** Where and when the pool is asked. */
export interface PoolContext {
  readonly env: Env;
  /** Where an account's programs run: the repository. The process's folder by default. */
  readonly cwd?: string | undefined;
  /** Epoch milliseconds; the clock by default. */
  readonly now?: number | undefined;
}

export const homeOf = (env: Env): string => env.HOME || homedir();

export function expandHome(word: string, env: Env): string {
  return word === "~" || word.startsWith("~/") ? join(homeOf(env), word.slice(1)) : word;
}

/** The whole environment of an account's programs: the caller's, and over it the account's own variables. */
export function accountEnv(account: Account, env: Env): Env {
  const stated = Object.entries(account.env ?? {}).map(([name, value]) => [name, expandHome(value, env)]);
  const taken = Object.entries(account.env_from ?? {}).map(([name, source]) => [name, env[source]]);
  return { ...env, ...Object.fromEntries([...stated, ...taken]), DWP_ACCOUNT: account.name };
}

/** The `env_from` sources that are not set. Without them the agent would use any login it finds, and bill an undeclared account. */
export function unsetSources(account: Account, env: Env): string[] {
  return Object.values(account.env_from ?? {}).filter((source) => !env[source]);
}

/** Blanks secrets in what a program printed, and drops the colour codes that could hide one. */
export type Screen = (text: string) => string;

/** All that `env_from` passes on counts as a secret, whatever its name. */
export function screenFor(account: Account, env: Env): Screen {
  const passed = Object.values(account.env_from ?? {}).map((source) => [`${source}_SECRET`, env[source]]);
  const secrets = { ...env, ...Object.fromEntries(passed) };
  return (text) => redactSecrets(stripVTControlCharacters(text), secrets);
}

/** Leases and readings belong to the machine, not to a plan. */
export function stateDir(env: Env): string {
  return join(stateHome(env), "dwp/pool");
}
