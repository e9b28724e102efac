/* Starts a run in the background, and stays until it is under way or has failed to start. */

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { joinPlan } from "@dwp/cluster/internal";
import { isFile } from "@dwp/io";
import { isProcessAlive } from "@dwp/io/process";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { isRunning } from "@dwp/mail/internal";
import { detachedLog, openStore } from "@dwp/succession/internal";
import { denied, Refusal } from "@dwp/wire";
import { quotedOutput } from "@dwp/wire/internal";
import { startUnder } from "../detached/orders.ts";
import type { RunOptions } from "../options.ts";
import { preflight } from "./preflight.ts";

export interface Detached {
  readonly pid: number;
  readonly log: string;
  /** What a run in the foreground would have said at its start. */
  readonly notices: readonly string[];
}

/** Longer than a weekly limit takes to reset. */
const HORIZON_SECONDS = 8 * 24 * 3600;
const LOOK_MS = 50;
const DEPUTY_WAIT_MS = 20_000;

export async function detachRun(ref: PlanRef, options: RunOptions): Promise<Detached> {
  const { remote, name, standby, horizonSeconds = HORIZON_SECONDS } = options;
  const cluster = remote === undefined ? undefined : await joinPlan(remote, { ref, say: () => {} }, options);
  const { plan, notices } = await preflight(ref, options, cluster);
  const store = cluster ?? (await openStore(ref.dir, { url: options.store, env: envOf(ref) }));
  if (!standby && (await isRunning(ref)))
    throw denied("lead_alive", "A run of this plan is going already.", "dwp status, or to end it: dwp stop");

  const log = detachedLog(ref.dir);
  const logged = (): string => (isFile(log) ? readFileSync(log, "utf8") : "");
  const earlier = logged().length;
  const orders = { name, number: 1, startedAtSeq: plan.history.nextSeq };
  const pid = await startUnder(orders, ref, { ...options, horizonSeconds, cwd: plan.root });
  const hasLed = async (): Promise<boolean> => ((await store.record())?.epoch ?? 0) > store.firstEpoch;
  const waitFor = async (isSo: () => Promise<boolean>): Promise<void> => {
    while (isProcessAlive(pid) && !(await isSo())) await sleep(LOOK_MS);
  };
  const isMember = async (): Promise<boolean> =>
    (await store.members()).some((one) => one.isHere && one.pid === pid);
  await waitFor(standby ? isMember : hasLed);
  // A deputy that cannot start is no reason to keep the person waiting: the log says why.
  const giveUpAt = Date.now() + DEPUTY_WAIT_MS;
  if (!standby)
    await waitFor(async () => Date.now() > giveUpAt || Boolean((await store.record())?.succession.length));
  if (isProcessAlive(pid) || (await hasLed())) return { pid, log, notices };
  throw new Refusal({
    code: "run_not_started",
    message: `The run ended as soon as it began. It said:\n${quotedOutput(logged().slice(earlier).trimEnd())}`,
    next: "dwp run --dry-run",
  });
}
