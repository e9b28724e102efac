import { isDirectory } from "@dwp/io";
import type { PlanRef } from "@dwp/ledger";
import type { Account } from "@dwp/pool";
import { callerName } from "@dwp/succession";
import { digestOf } from "@dwp/wire";
import { planInHand } from "./plans.ts";
import type { HookInput, HookRequest, HookSession } from "./request.ts";

/** One call of a hook, by one session of an agent. */
export interface HookCall {
  readonly input: HookInput;
  readonly session: HookSession;
  readonly sessionId: string;
  /** The login that the agent runs on. The pool knows an account by its login folder, not by its name. */
  readonly account: Account;
  /** The agent's name in a packet. */
  readonly pane: string;
  /** Throws if there is no plan. */
  ref(): PlanRef;
}

export function hookCallOf({ agent, input, cwd: started, env, warn }: HookRequest): HookCall {
  const cwd = typeof input.cwd === "string" && isDirectory(input.cwd) ? input.cwd : started;
  const session = { cwd, env, warn };
  const sessionId = typeof input.session_id === "string" ? input.session_id : "";
  return {
    input,
    session,
    sessionId,
    account: { name: env.DWP_ACCOUNT || "default", kind: agent },
    pane: callerName(undefined, env) ?? `${agent}-${digestOf(sessionId).slice(0, 8)}`,
    ref: () => planInHand(session),
  };
}
