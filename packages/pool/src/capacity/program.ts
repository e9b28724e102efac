import { captureProcess } from "@dwp/io/process";
import { cut, instantOf } from "@dwp/wire";
import * as z from "zod/mini";
import type { Account } from "../account/account.ts";
import { accountEnv, expandHome, type PoolContext, screenFor } from "../account/environment.ts";
import { lastLine, maybe, parsedAs } from "../descriptor/lenient.ts";
import type { Probe } from "../descriptor/quota.ts";

const TIMEOUT_SECONDS = 30;

const answer = z.object({
  headroom_pct: z.number().check(z.gte(0), z.lte(100)),
  resets_at: maybe(z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time))))),
});

/** Asks the account's own `capacity` program. */
export async function programCapacity(
  account: Account,
  { env, cwd = process.cwd() }: PoolContext,
): Promise<Probe> {
  const command = (account.capacity ?? []).map((word) => expandHome(word, env));
  const own = accountEnv(account, env);
  const run = await captureProcess({ command, cwd, env: own, timeoutSeconds: TIMEOUT_SECONDS });
  const failed = (how: string): Probe => ({ problem: `the capacity program ${command[0]} ${how}` });
  if (run.missing) return failed("was not found");
  if (run.timedOut) return failed(`timed out after ${TIMEOUT_SECONDS} s`);
  if (run.exitCode !== 0)
    return failed(
      [`exited ${run.exitCode}`, cut(lastLine(screenFor(account, env)(run.stderr)), 200)]
        .filter(Boolean)
        .join(": "),
    );
  const seen = parsedAs(answer, run.stdout);
  if (!seen) return failed('did not print {"headroom_pct": <0 to 100>}');
  // Up to the next second, so that nobody wakes just before the reset.
  const resetsAt = seen.resets_at ? instantOf(Date.parse(seen.resets_at) + 999) : null;
  return { windows: [{ name: null, free_pct: seen.headroom_pct, resets_at: resetsAt }] };
}
