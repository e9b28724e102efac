import { join } from "node:path";
import { isFile } from "@dwp/io";
import { type Account, viaOf } from "../account/account.ts";
import type { Env } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import { loginFolderOf } from "./identity.ts";

/** The keys in the caller's environment that the CLI would prefer to the account's own login. The agent does not get them. */
export function strayKeysOf(account: Account, env: Env): string[] {
  const { folder, keys, file } = agentCliOf(account.kind).login;
  const { env: stated = {}, env_from: passed = {} } = account;
  const strays = keys.filter((key) => env[key] && !(key in passed));
  if (strays.length === 0 || viaOf(account) !== "direct") return [];
  const isDeclared = (folder && folder.variable in stated) || keys.some((key) => key in passed);
  // A key that comes with a server of its own is that server's, and the vendor's login must not go there.
  const hasGateway = strays.some((key) => key.replace(/_.*/, "_BASE_URL") in { ...env, ...stated });
  const isLoggedIn = file !== null && !hasGateway && isFile(join(loginFolderOf(account, env) ?? "", file));
  return isDeclared || isLoggedIn ? strays : [];
}

export function strayKeyNotice(account: Account, env: Env): string | undefined {
  const strays = strayKeysOf(account, env);
  if (strays.length === 0) return undefined;
  return `${account.name} has its own login, so it does not get ${strays.join(" or ")}. To use the key: dwp pool add ${account.name} --env-from ${strays[0]}=${strays[0]}`;
}
