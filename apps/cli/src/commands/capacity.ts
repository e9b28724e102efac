import { recordedContextUse } from "@dwp/agents";
import { decideCapacity } from "@dwp/handoff";
import { isFile } from "@dwp/io";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { accountNamed, type Pool, poolPath } from "@dwp/pool";
import { callerName } from "@dwp/succession";
import { orThrow, Refusal, unlessRefused } from "@dwp/wire";
import { defineCommand, type Session } from "../shell/command.ts";
import { PANE_OPTION, planRef, READ_OPTIONS } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Say whether to carry on, prepare to hand off, or hand off now",
  options: {
    ...READ_OPTIONS,
    ...PANE_OPTION,
    "context-pct": {
      value: "PERCENT",
      number: "integer",
      help: "how much of your context window is used; default: what the status-line hook recorded",
    },
    account: {
      value: "NAME",
      help: "an account of the plan's pool; default: DWP_ACCOUNT, else this session's own, else the only one",
    },
  },
  exitCodes: { error: 2, denied: 2 },
  async run(options, session) {
    const { cwd, env } = session;
    // Capacity can be asked outside any plan.
    const needsPlan = options.plan !== undefined || options.account !== undefined;
    const ref = needsPlan ? planRef(options, session) : unlessRefused(() => planRef({}, session));
    const named = options.account;
    const decided = await decideCapacity({
      ref,
      caller: callerName(options.pane, env),
      account:
        ref && named !== undefined ? orThrow(accountNamed(await declaredAccounts(ref), named)) : undefined,
      pool: ref && named === undefined ? await poolAtHand(ref, session) : undefined,
      contextPct: options["context-pct"] ?? (ref && recordedContextUse(ref.dir, env)),
      cwd,
      env,
    });
    const text = [`${decided.decision}: ${decided.reason}`, decided.line].filter(Boolean).join("\n");
    return { json: decided, jsonLines: [decided], text };
  },
});

/** An account's capacity program runs only from a pool that the person has declared. */
async function declaredAccounts(ref: PlanRef): Promise<Pool> {
  const { declaredPool } = await import("@dwp/runner");
  return declaredPool(openPlan(ref));
}

/** When no account was named, a pool that cannot be used is only a warning, and the decision is made without it. */
async function poolAtHand(ref: PlanRef, { warn }: Session): Promise<Pool | undefined> {
  try {
    return isFile(poolPath(ref.dir)) ? await declaredAccounts(ref) : undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    warn(`${error.message} ${error.next}`);
    return undefined;
  }
}
