/* Finds out whose quota the calling agent spends, and reads it. */
import { captureProcess } from "@dwp/io/process";
import * as z from "zod/mini";
import type { Account } from "../account/account.ts";
import type { PoolContext } from "../account/environment.ts";
import { AGENT_CLIS } from "../agent-clis/index.ts";
import { parsedAs } from "../descriptor/lenient.ts";
import { AK_NO_SUCH_ACCOUNT } from "../machine/agentkit.ts";
import { readCapacity } from "./read.ts";
import { type Capacity, VERDICTS } from "./verdict.ts";

export interface OwnCapacity extends Partial<Omit<Capacity, "verdict" | "source" | "account">> {
  readonly verdict: Capacity["verdict"];
  /** agentkit's version, if it was asked and is installed. */
  readonly ak: string | null;
  readonly profile?: string;
  readonly cli?: string;
  readonly source?: string | null;
  readonly leases?: number;
}

const FIRST_AK_WITH_CAPACITY = "0.6.0";

const akRecord = z.object({
  schema: z.literal("capacity-v1"),
  verdict: z.string(),
  headroom_pct: z.nullish(z.number()),
  binding_window: z.nullish(z.string()),
  resets_at: z.nullish(z.string()),
  profile: z.optional(z.string()),
  cli: z.optional(z.string()),
  source: z.optional(z.string()),
  capped: z.optional(z.boolean()),
  thresholds: z.optional(z.object({ low: z.number(), critical: z.number() })),
  leases: z.optional(z.number()),
});

/** A declared account if one is given; else what agentkit says of this session; else what its CLI last reported. */
export async function ownCapacity(account: Account | undefined, context: PoolContext): Promise<OwnCapacity> {
  if (account) return fromPool(account, context);
  const fromAk = await askAgentkit(context);
  const session = fromAk.verdict === "unknown" ? sessionAccount(context.env) : undefined;
  const own = session && (await fromPool(session, context));
  return own && own.verdict !== "unknown" ? { ...own, ak: fromAk.ak } : { profile: session?.name, ...fromAk };
}

async function fromPool(account: Account, context: PoolContext): Promise<OwnCapacity> {
  const { account: profile, ...capacity } = await readCapacity(account, context);
  return { ...capacity, ak: null, profile, cli: account.kind };
}

/** The account of the agent whose shell this is. Some CLIs mark their shells; of two marks, the last in the table wins. */
function sessionAccount(env: PoolContext["env"]): Account | undefined {
  const [, akKind, akName] = /^([\w-]+)\/@?([\w.-]+)$/.exec(env.AGENTKIT_ACTIVE_ACCOUNT ?? "") ?? [];
  const marked = [...AGENT_CLIS].findLast(([, { login }]) => login.shellMarker && env[login.shellMarker]);
  const kind = akKind ?? marked?.[0];
  const name = env.DWP_ACCOUNT || akName;
  return kind || name ? { name: name ?? "default", kind: kind ?? "command" } : undefined;
}

async function askAgentkit({ env, cwd = process.cwd() }: PoolContext): Promise<OwnCapacity> {
  const version = await captureProcess({ command: ["ak", "--version"], cwd, env, timeoutSeconds: 30 });
  const ak = /\d+\.\d+\.\d+/.exec(version.stdout)?.[0] ?? null;
  const unknown = (reason: string): OwnCapacity => ({ verdict: "unknown", ak, reason });
  if (ak === null) return unknown("ak not installed");
  if (ak.localeCompare(FIRST_AK_WITH_CAPACITY, "en", { numeric: true }) < 0)
    return unknown(`ak ${ak} has no capacity verb`);

  const run = await captureProcess({
    command: ["ak", "capacity", "--self", "--json"],
    cwd,
    env,
    timeoutSeconds: 120,
  });
  if (run.timedOut) return unknown("ak capacity failed (it timed out)");
  if (run.exitCode === AK_NO_SUCH_ACCOUNT) return unknown("this session was not launched through ak");
  const record = parsedAs(akRecord, run.stdout);
  if (!record || run.exitCode !== 0)
    return unknown(`ak capacity exited ${run.exitCode} without a capacity-v1 record`);
  const { schema: _, verdict, ...facts } = record;
  const known = VERDICTS.find((one) => one === verdict);
  return known ? { ...facts, verdict: known, ak } : unknown("unrecognized verdict");
}
