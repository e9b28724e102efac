/* The accounts that a user keeps for all their plans. A plan uses them only once a person has declared them for it. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { explained, withLock } from "@dwp/io";
import { orThrow, type Refusal } from "@dwp/wire";
import type { Account, Pool } from "../account/account.ts";
import { type Env, homeOf } from "../account/environment.ts";
import { AGENT_CLIS } from "../agent-clis/index.ts";
import { whyUnavailable } from "../machine/availability.ts";
import { readPool, writePool } from "./pool-file.ts";

export const globalPoolDir = (env: Env): string => join(homeOf(env), ".dwp");

export function readGlobalPool(env: Env): Pool {
  return readPool(globalPoolDir(env));
}

export function changeGlobalPool(env: Env, change: (pool: Pool) => Pool | Refusal): Promise<Pool> {
  const dir = globalPoolDir(env);
  explained("write", dir, () => mkdirSync(dir, { recursive: true }));
  return withLock(join(dir, ".pool.lock"), {}, () => {
    const pool = orThrow(change(readPool(dir)));
    writePool(dir, pool);
    return pool;
  });
}

/** An account, named for its kind, for each vendor's CLI on `PATH`. Whether it is logged in shows only in a run. */
export function installedAccounts(env: Env, cwd: string): Account[] {
  return Array.from(AGENT_CLIS, ([kind, { launch }]) => (launch.program ? { name: kind, kind } : []))
    .flat()
    .filter((account) => !whyUnavailable(account, env, cwd));
}
