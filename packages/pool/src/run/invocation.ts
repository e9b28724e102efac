import type { Account } from "../account/account.ts";
import { accountEnv, type Env, expandHome } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import type { AgentRequest, SettingsFile } from "../descriptor/launch.ts";
import { programOf } from "../machine/availability.ts";

export interface Invocation {
  readonly argv: readonly string[];
  /** The whole environment. */
  readonly env: Env;
  /** To be written before the agent starts. */
  readonly file?: SettingsFile | undefined;
}

/** How to start a `direct` account's agent with the least permission. The brief goes to its stdin. */
export function invocation(account: Account, request: AgentRequest): Invocation {
  const { launch } = agentCliOf(account.kind);
  const own = (account.args ?? []).map((word) => expandHome(word, request.env));
  return {
    argv: [...programOf(account, request.env), ...launch.flags(request), ...own],
    env: { ...accountEnv(account, request.env), ...launch.env?.(request), PWD: request.cwd },
    file: launch.file?.(request),
  };
}
