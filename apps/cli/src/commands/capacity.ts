import { recordedContextUse } from "@dwp/agents";
import { decideCapacity } from "@dwp/handoff";
import { accountNamed } from "@dwp/pool";
import { callerName } from "@dwp/succession";
import { orThrow, unlessRefused } from "@dwp/wire";
import { defineCommand } from "../shell/command.ts";
import { declaredAccounts, poolAtHand } from "./shared/capacity.ts";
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
