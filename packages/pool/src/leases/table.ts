import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { explained, withLock } from "@dwp/io";
import { isThisHost, thisHost } from "@dwp/io/internal";
import { isProcessAlive, processStartMark } from "@dwp/io/process";
import * as z from "zod/mini";
import { type Env, type PoolContext, stateDir } from "../account/environment.ts";
import { hasPassed } from "../descriptor/quota.ts";
import { akRelease } from "../machine/agentkit.ts";
import { type StateFile, stateFile } from "../machine/state.ts";

const leaseSchema = z.object({
  /** The account's name in the plan that took the lease. */
  account: z.string(),
  identity: z.string(),
  owner: z.string(),
  exclusive: z.boolean(),
  created_at: z.string(),
  expires_at: z.string(),
  holder: z.optional(
    z.object({
      host: z.string(),
      machine_id: z.optional(z.string()),
      pid: z.number(),
      started: z.optional(z.string()),
    }),
  ),
  /** agentkit holds a lease to match. */
  agentkit: z.optional(z.object({ kind: z.string(), profile: z.string() })),
});

export type Lease = z.infer<typeof leaseSchema>;

export interface LeaseTable {
  readonly leases: readonly Lease[];
  /** Takes the place of the same owner's lease on that account. */
  put(lease: Lease): void;
  drop(leases: readonly Lease[]): Promise<void>;
}

/** Every lease in force on this machine. Takes no lock. */
export function liveLeases({ env, now = Date.now() }: PoolContext): Lease[] {
  return (leaseFile(env).read() ?? []).filter((lease) => isLive(lease, now));
}

/** Runs `body` as the machine's only writer of leases, with the dead ones already gone. */
export function withLeases<T>(context: PoolContext, body: (table: LeaseTable) => Promise<T>): Promise<T> {
  const dir = stateDir(context.env);
  explained("write", dir, () => mkdirSync(dir, { recursive: true, mode: 0o700 }));
  return withLock(join(dir, "leases.lock"), {}, async () => {
    const table = openTable(context.env);
    const now = context.now ?? Date.now();
    await table.drop(table.leases.filter((lease) => !isLive(lease, now)));
    return body(table);
  });
}

export function holderOf(pid: number): Lease["holder"] {
  return { ...thisHost(), pid, started: processStartMark(pid) };
}

function openTable(env: Env): LeaseTable {
  const file = leaseFile(env);
  let leases = file.read() ?? [];
  return {
    get leases(): Lease[] {
      return leases;
    },
    put(lease): void {
      const others = leases.filter(
        ({ identity, owner }) => identity !== lease.identity || owner !== lease.owner,
      );
      leases = [...others, lease];
      file.write(leases);
    },
    async drop(gone): Promise<void> {
      if (gone.length === 0) return;
      for (const { account, agentkit, owner } of gone) {
        if (agentkit) await akRelease({ name: account, ...agentkit }, owner, env);
      }
      leases = leases.filter((lease) => !gone.includes(lease));
      file.write(leases);
    },
  };
}

/** A pid means something only on its own host; a shared home folder can show us another's. */
function isLive({ expires_at, holder }: Lease, now: number): boolean {
  if (hasPassed(expires_at, now)) return false;
  if (!holder || !isThisHost(holder)) return true;
  return isProcessAlive(holder.pid) && processStartMark(holder.pid) === holder.started;
}

function leaseFile(env: Env): StateFile<Lease[]> {
  return stateFile(env, "leases.json", "leases", z.array(leaseSchema));
}
