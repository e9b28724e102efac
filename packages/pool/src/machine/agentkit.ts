import { type CapturedProcess, captureProcess } from "@dwp/io/process";
import * as z from "zod/mini";
import { type Account, profileOf } from "../account/account.ts";
import type { Env } from "../account/environment.ts";
import { lastLine, maybe, maybeNumber, parsedAs } from "../descriptor/lenient.ts";
import type { Probe } from "../descriptor/quota.ts";

const capacityRecord = z.object({
  schema: z.literal("capacity-v1"),
  status: z.string(),
  headroom_pct: maybeNumber(),
  binding_window: maybe(z.string()),
  resets_at: maybe(z.string()),
  reason: maybe(z.string()),
});

const pickRecord = z.object({
  candidates: z.array(
    z.object({ eligible: z.boolean(), leases: maybeNumber(), excluded_reason: maybe(z.string()) }),
  ),
});

/** How agentkit sees one of its accounts. It knows of leases taken outside `dwp`. */
export interface AkStanding {
  readonly leases: number;
  /** Why it would not pick the account. */
  readonly objection?: string | undefined;
}

type AkTarget = Pick<Account, "name" | "kind" | "profile">;

export const AK_NO_SUCH_ACCOUNT = 3;
const LOGGED_OUT = ["no_login", "expired"];

export async function akCapacity(account: Account, env: Env, fresh: boolean): Promise<Probe> {
  // The cap is applied once, by us, so that a capped account is never taken for a spent one.
  const uncapped = { ...env, AGENTKIT_CAPACITY_CAP: undefined };
  const run = await ak(
    ["capacity", ...targetOf(account), "--json", ...(fresh ? ["--max-age", "0"] : [])],
    uncapped,
  );
  const record = parsedAs(capacityRecord, run.stdout);
  if (!record) return { problem: failureOf(run), isUnavailable: run.exitCode === AK_NO_SUCH_ACCOUNT };
  const free = record.status === "rate_limited" ? 0 : record.headroom_pct;
  if (free === undefined)
    return {
      problem: `ak reports ${record.reason ?? record.status}`,
      isUnavailable: LOGGED_OUT.includes(record.status),
    };
  return {
    windows: [{ name: record.binding_window ?? null, free_pct: free, resets_at: record.resets_at ?? null }],
  };
}

export async function akStanding(account: Account, owner: string | undefined, env: Env): Promise<AkStanding> {
  const as = owner === undefined ? [] : ["--owner", akOwner(owner), "--reuse", `@${profileOf(account)}`];
  const run = await ak(["pick", ...targetOf(account), ...as, "--allow-unknown", "--json"], env);
  const [seen] = parsedAs(pickRecord, run.stdout)?.candidates ?? [];
  const objection = run.exitCode === 0 ? undefined : (seen?.excluded_reason ?? failureOf(run));
  return { leases: seen?.leases ?? 0, objection };
}

/** Takes or renews agentkit's own lease, which other users of `ak` see. False if it refuses. */
export async function akLease(
  account: AkTarget,
  owner: string,
  ttlSeconds: number,
  env: Env,
): Promise<boolean> {
  const ttl = `${Math.min(Math.max(Math.ceil(ttlSeconds), 60), 86_400)}s`;
  const run = await ak(
    ["lease", ...targetOf(account), "--owner", akOwner(owner), "--ttl", ttl, "--purpose", "dwp"],
    env,
  );
  return run.exitCode === 0;
}

/** A failure leaves a lease that expires by itself, so it is not reported. */
export async function akRelease(account: AkTarget, owner: string, env: Env): Promise<void> {
  await ak(["lease", "release", ...targetOf(account), "--owner", akOwner(owner)], env);
}

const targetOf = (account: AkTarget): string[] => [account.kind, `@${profileOf(account)}`];

/** agentkit takes 80 characters of a small alphabet; the end of a name is what tells owners apart. */
const akOwner = (owner: string): string => owner.replaceAll(/[^A-Za-z0-9:.@/-]/g, "_").slice(-80);

function ak(args: readonly string[], env: Env): Promise<CapturedProcess> {
  return captureProcess({ command: ["ak", ...args], cwd: process.cwd(), env, timeoutSeconds: 120 });
}

function failureOf({ missing, exitCode, stderr }: CapturedProcess): string {
  return missing
    ? "ak is not on PATH"
    : [`ak exited ${exitCode}`, lastLine(stderr)].filter(Boolean).join(": ");
}
