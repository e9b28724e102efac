import type { PlanRef } from "@dwp/ledger";
import { assertPlanFolder } from "@dwp/ledger/folder";
import type { Account, Capacity, CapacityVerdict, Pool } from "@dwp/pool";
import type { OwnCapacity } from "@dwp/pool/internal";
import { isSamePane } from "@dwp/succession/internal";
import { isJsonObject } from "@dwp/wire";
import { contractFields, type PacketSummary, waitingPackets } from "./folder.ts";

export interface Decision {
  readonly decision: "continue" | "prepare" | "handoff";
  /** Null when something other than the quota decided. */
  readonly verdict: CapacityVerdict | null;
  readonly reason: string;
}

/** Shown as it is by `--format json`. */
export interface CapacityDecision extends Decision, Partial<Omit<OwnCapacity, keyof Decision>> {
  /** Such as `capacity=ok 64% @work1`: the last line of a lane's message. */
  readonly line?: string;
  /** Another agent's, relative to the plan. */
  readonly pending_packet?: string;
}

export interface CapacityRequest {
  /** With a plan, its pending packets and its own context threshold count. */
  readonly ref?: PlanRef;
  readonly caller?: string;
  /** Default: the account that the calling session runs on. */
  readonly account?: Account;
  /** The plan's declared accounts, among which to look for the session's. */
  readonly pool?: Pool;
  /** How much of the caller's context window is used. */
  readonly contextPct?: number;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

const DECISIONS = { ok: "continue", unknown: "continue", low: "prepare", critical: "handoff" } as const;
const DEFAULT_CONTEXT_PCT = 60;

/** Should the caller carry on, prepare to hand off, or hand off now? */
export async function decideCapacity(request: CapacityRequest): Promise<CapacityDecision> {
  const { ref, caller, contextPct } = request;
  if (ref) assertPlanFolder(ref.dir);
  const pending = ref ? waitingPackets(ref) : [];
  const settled = hysteresis(pending, caller) ?? contextPressure(contextPct, ref?.dir);
  if (settled) return { decision: "handoff", verdict: null, reason: settled };

  const { capacityLine } = await import("@dwp/pool/internal");
  const capacity = await callersCapacity(request);
  const { decision, reason } = decisionOn(capacity);
  const { verdict, headroom_pct = null, profile } = capacity;
  const other = pending.at(-1)?.path;
  return {
    ...capacity,
    decision,
    reason: other ? `${reason}; a handoff packet from another pane is pending (${other})` : reason,
    line: capacityLine({ verdict, headroom_pct, account: profile?.replace(/^@/, "") ?? null }),
    pending_packet: other,
  };
}

type Reading = Pick<Capacity, "verdict"> &
  Partial<Pick<Capacity, "headroom_pct" | "binding_window" | "resets_at" | "reason">>;

const ADVICE = {
  ok: "",
  low: "; finish this task, and take only work that fits",
  critical: "; reach a safe point, write a packet and stop",
  unknown: "; hand off if your CLI warns of a limit",
};

/** The standard's verdict table. */
function decisionOn(capacity: Reading): Decision {
  const { verdict } = capacity;
  return { decision: DECISIONS[verdict], verdict, reason: describeCapacity(capacity) + ADVICE[verdict] };
}

export function describeCapacity({
  verdict,
  headroom_pct,
  binding_window,
  resets_at,
  reason,
}: Reading): string {
  const window = binding_window ? ` (${binding_window} window, resets ${resets_at ?? "?"})` : "";
  const room = `${typeof headroom_pct === "number" ? `${headroom_pct}% headroom` : "headroom unknown"}${window}`;
  return {
    ok: `capacity ok: ${room}`,
    low: `capacity_low: ${room}`,
    critical: `capacity_critical: ${room}`,
    unknown: `capacity unknown: ${reason ?? "no quota source"}`,
  }[verdict];
}

/** The share of an agent's context at which it hands off: the contract's, else 60. */
export function contextThreshold(planDir: string | undefined): number {
  const { scheduling } = planDir === undefined ? {} : contractFields(planDir);
  const rule =
    isJsonObject(scheduling) && isJsonObject(scheduling.handoff) && scheduling.handoff.fresh_context;
  return Number(/(\d{1,3})\s*%/.exec(String(rule))?.[1] ?? DEFAULT_CONTEXT_PCT);
}

/** One account serves everything, so a session that shows no account of its own is on that one. */
async function callersCapacity({ account, pool, cwd, env }: CapacityRequest): Promise<OwnCapacity> {
  const { ownCapacity } = await import("@dwp/pool/internal");
  const accounts = pool?.accounts ?? [];
  const own = await ownCapacity(account ?? accounts.find(({ name }) => name === env.DWP_ACCOUNT), {
    env,
    cwd,
  });
  if (own.profile !== undefined || own.verdict !== "unknown" || accounts.length === 0) return own;
  return accounts.length === 1
    ? ownCapacity(accounts[0], { env, cwd })
    : { ...own, reason: `${own.reason}; name your account of the pool with --account` };
}

/** An agent that has written a packet must not go back to work, even if its quota has recovered. */
function hysteresis(pending: readonly PacketSummary[], caller: string | undefined): string | undefined {
  const anonymous = pending.find(({ author }) => author === undefined);
  if (anonymous)
    return `hysteresis: a pending handoff packet has no author pane (${anonymous.path}), so it may be yours`;
  if (caller === undefined) {
    return pending.length > 0
      ? "hysteresis: a handoff packet is pending, and it may be yours; pass --pane to tell"
      : undefined;
  }
  const own = pending.findLast(({ author = "" }) => isSamePane(author, caller));
  return own && `hysteresis: your handoff packet is pending (${own.path}); its author does not resume`;
}

function contextPressure(usedPct: number | undefined, planDir: string | undefined): string | undefined {
  if (usedPct === undefined) return undefined;
  const threshold = contextThreshold(planDir);
  return usedPct >= threshold
    ? `context_pressure: ${usedPct}% of context used (handoff at ${threshold}%)`
    : undefined;
}
