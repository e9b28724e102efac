/* How each process of a detached run is started, and what it is told. */
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { startDetached } from "@dwp/io/process";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { detachedLog } from "@dwp/succession/internal";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { RunOptions } from "../options.ts";
import type { Tenure } from "../rules/crashes.ts";

const SCHEMA = "dwp/detached/v1";

export interface Orders {
  /** The first lead's name. Its deputies have a number after it. */
  readonly name: string;
  readonly number: number;
  /** The journal's next seq when the person started the run. A `dwp stop` from there on is meant for it. */
  readonly startedAtSeq: number;
  /** For a deputy: the lead that started it. */
  readonly lead?: { readonly pid: number; readonly start?: string; readonly tenure: Tenure };
}

const fits = lazyGuard<Orders>(() => {
  const tenure = z.object({ crashes: z.int(), sinceMs: z.number(), tasksDone: z.int() });
  return z.object({
    schema: z.literal(SCHEMA),
    name: z.string(),
    number: z.int(),
    startedAtSeq: z.int(),
    lead: z.optional(z.object({ pid: z.int(), start: z.optional(z.string()), tenure })),
  });
});

export const nameIn = ({ name, number }: Orders): string => (number === 1 ? name : `${name}-${number}`);

/** None for a run in the foreground. */
export function ordersIn({ DWP_DETACHED = "null" }: NodeJS.ProcessEnv): Orders | undefined {
  return parseIfValid(DWP_DETACHED, fits);
}

/** What a lead starts, such as a child plan's run, is not under its orders. */
export function withoutOrders({ DWP_DETACHED: _orders, ...env }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env;
}

/** Gives the pid. Nobody waits for its end, so it never switches the person's checkout. */
export function startUnder(
  orders: Orders,
  ref: PlanRef,
  options: RunOptions & { readonly cwd: string },
): Promise<number> {
  const { self, lanes, checks, account, store, remote, horizonSeconds: horizon, cwd } = options;
  const values = { plan: ref.dir, as: nameIn(orders), lanes, checks, account, store, remote, horizon };
  const flags = Object.entries(values).flatMap(([flag, value]) =>
    value === undefined ? [] : `--${flag}=${value}`,
  );
  const standby = orders.lead || options.standby ? ["--standby"] : [];
  const env = { ...envOf(ref), DWP_DETACHED: JSON.stringify({ ...orders, schema: SCHEMA }) };
  const log = detachedLog(ref.dir);
  mkdirSync(dirname(log), { recursive: true });
  return startDetached([...self, "run", ...flags, ...standby, "--stay"], { cwd, env, log });
}
