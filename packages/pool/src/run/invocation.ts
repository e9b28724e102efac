import type { Sandbox } from "@dwp/io/process";
import type { Account } from "../account/account.ts";
import { accountEnv, type Env, expandHome } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import type { LaunchRequest, Start } from "../descriptor/launch.ts";
import { programOf } from "../machine/availability.ts";
import { loginFolderOf } from "../machine/identity.ts";
import { strayKeysOf } from "../machine/stray-keys.ts";

export interface Invocation extends Pick<Start, "files"> {
  readonly argv: readonly string[];
  /** The whole environment. */
  readonly env: Env;
  readonly input: string;
}

const MODEL_SERVER = /^(ANTHROPIC|OPENAI|GOOGLE_(GEMINI|VERTEX)|COPILOT_PROVIDER)_/;

/** How to start a `direct` account's agent with the least permission. */
export function invocation(account: Account, request: LaunchRequest): Invocation {
  const { cwd, readOnly, role = readOnly ? "reviewer" : "writer" } = request;
  const withheld = strayKeysOf(account, request.env).map((key) => [key, undefined]);
  const env = {
    ...accountEnv(account, request.env),
    ...Object.fromEntries(withheld),
    DWP_ROLE: role,
    PWD: cwd,
  };
  const start = agentCliOf(account.kind).launch.start({ ...request, env });
  const own = (account.args ?? []).map((word) => expandHome(word, request.env));
  return {
    argv: [...programOf(account, request.env), ...start.flags, ...own, ...(start.operands ?? [])],
    env: { ...env, ...start.env },
    files: start.files,
    input: start.input ?? request.brief,
  };
}

/** What an account's CLI needs in a sandbox: its own folders, its vendor, and any model server that its variables name. */
export function needsOf(account: Account, callers: Env): Pick<Sandbox, "writable" | "hosts"> {
  const { needs } = agentCliOf(account.kind);
  const env = accountEnv(account, callers);
  const servers = Object.entries(env).flatMap(([name, url = ""]) => {
    const isOfModel = name.endsWith("_BASE_URL") && (name in (account.env ?? {}) || MODEL_SERVER.test(name));
    return isOfModel && URL.canParse(url) ? new URL(url).host : [];
  });
  return {
    writable: needs?.folders(loginFolderOf(account, callers) ?? "", env) ?? [],
    hosts: [...(needs?.hosts ?? []), ...servers],
  };
}
