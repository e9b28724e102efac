import { type Instant, instantOf } from "@dwp/wire";
import type { Account } from "../account/account.ts";
import type { PoolContext } from "../account/environment.ts";
import { recordLimit, recordModelLimit, recordReading } from "../capacity/read.ts";
import { whyUnavailable, whyUnconfinable } from "../machine/availability.ts";
import type { AgentRun, AgentRunOptions } from "./options.ts";
import type { AgentReport } from "./report.ts";
import { supervise } from "./supervise.ts";

/** Vendors count a throttle by the minute. */
const THROTTLE_MS = 60_000;
const SHORTEST_REST_MS = 2000;

/** Runs a `direct` account's agent to its end, and records what it reported of the account's quota. */
export async function runAgent(account: Account, options: AgentRunOptions): Promise<AgentRun> {
  const reason =
    whyUnavailable(account, options.env, options.cwd) ?? (options.sandbox && whyUnconfinable(account));
  if (reason)
    return {
      status: "unavailable",
      ending: "unavailable",
      reason,
      text: "",
      windows: [],
      exitCode: 127,
      timedOut: false,
      aborted: false,
    };

  let run = await supervise(account, options);
  if (options.conversation && hasNotBegun(run))
    run = await supervise(account, { ...options, conversation: undefined });
  recordReading(account, run.windows, options);
  return run.status === "usage_limit" ? { ...run, resetsAt: await restAfter(account, run, options) } : run;
}

/** Rests an account whose run met a limit or a throttle, and gives the end of its rest. */
export async function restAfter(
  account: Account,
  { ending, resetsAt, limitedModel }: Pick<AgentReport, "ending" | "resetsAt" | "limitedModel">,
  context: PoolContext,
): Promise<Instant> {
  if (limitedModel && resetsAt) return recordModelLimit(account, limitedModel, resetsAt, context);
  if (ending !== "throttled") return recordLimit(account, resetsAt, context);
  const { now = Date.now() } = context;
  const until = resetsAt ? Math.max(Date.parse(resetsAt), now + SHORTEST_REST_MS) : now + THROTTLE_MS;
  return recordLimit(account, instantOf(until), { ...context, now });
}

/** Each CLI has its own words for a conversation that it has lost, but none calls a model then. */
function hasNotBegun({ ending, tokens, timedOut, aborted, wasIdle }: AgentRun): boolean {
  return ending === "failed" && !tokens?.total && !timedOut && !aborted && !wasIdle;
}
