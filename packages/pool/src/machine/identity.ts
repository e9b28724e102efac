import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { digestOf } from "@dwp/wire";
import { type Account, isOwnProgram, isShipped, profileOf, viaOf } from "../account/account.ts";
import { accountEnv, type Env, homeOf } from "../account/environment.ts";
import { AGENT_CLIS, agentCliOf } from "../agent-clis/index.ts";

/** Identifies an account by its login, so that two plans that name it differently share its leases and its rest. */
export function identityOf(account: Account, env: Env): string {
  return `${account.kind}-${digestOf(traitsOf(account, env)).slice(0, 16)}`;
}

export function loginFolderOf(account: Account, env: Env): string | undefined {
  const known = agentCliOf(account.kind).login.folder;
  if (!known) return undefined;
  const own = accountEnv(account, env);
  const folder = resolve(own[known.variable] || join(homeOf(own), known.usual));
  return existsSync(folder) ? realpathSync(folder) : folder;
}

function traitsOf(account: Account, env: Env): unknown {
  if (viaOf(account) === "herdr") return { target: account.target };
  // agentkit's `default` profile is the CLI's own home: the same login as a direct account's.
  if (viaOf(account) === "agentkit" && profileOf(account) !== "default")
    return { profile: profileOf(account) };
  // A program is told its account's name, so one program can stand for several accounts.
  if (isOwnProgram(account.kind)) return { name: account.name, command: account.command, env: account.env };
  // A third party's transport may reach any login. It is taken for this machine's only if it just names a known CLI.
  const { name, kind, via, target, profile } = account;
  if (!isShipped(viaOf(account)) && (target || profile || !AGENT_CLIS.has(kind)))
    return target || profile ? { via, target, profile } : { via, name };
  return {
    folder: loginFolderOf(account, env),
    keys: Object.entries(account.env_from ?? {})
      .filter(([name, source]) => name !== source)
      .sort(),
    servers: Object.entries(accountEnv(account, env))
      .filter(([name]) => name in (account.env ?? {}) && name.endsWith("_BASE_URL"))
      .sort(),
  };
}
