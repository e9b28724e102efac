import type { RunOutcome } from "@dwp/delegation/internal";
import { type CapturedProcess, captureProcess, type ProcessOptions } from "@dwp/io/process";
import { lastLine, type Screen } from "@dwp/pool/internal";
import { type Transport, unavailable, type Watch } from "./transport.ts";

const EXIT_TIMEOUT = 5;
const CALL_SECONDS = 120;

/** An agent in a Herdr pane, through `herdr-peers`. Its reply is the result; it reports no usage. */
export const herdr: Transport = {
  async run(job): Promise<RunOutcome> {
    const { account, brief, worktree, env, signal } = job;
    if (signal?.aborted) return unavailable("the ask was not sent");
    // An ask is not interrupted, or its id would be lost and it could never be cancelled.
    const where = worktree ? ["--worktree", worktree] : [];
    const asked = await peers(["ask", ...where, account.target as string, brief], { env });
    if (asked.exitCode !== 0) return unavailable(failureOf("ask", asked, job.screen));
    job.onHandle(lastLine(asked.stdout));
    return awaitReply(lastLine(asked.stdout), job);
  },

  resume: awaitReply,

  // An ask stays open after a timeout. One that is closed already exits 3, which is as good.
  async withdraw(ask, reason, env): Promise<void> {
    await peers(["cancel", ask, "--reason", reason], { env });
  },
};

async function awaitReply(ask: string, watch: Watch): Promise<RunOutcome> {
  const { env, signal, onSpawn, timeoutSeconds } = watch;
  const onStderr = (chunk: Buffer): void => watch.onOutput?.(chunk, "stderr");
  const options = { env, signal, onSpawn, onStderr, timeoutSeconds: timeoutSeconds + CALL_SECONDS };
  const waited = await peers(["wait", ask, "--timeout", String(Math.ceil(timeoutSeconds))], options);
  if (waited.exitCode === 0) {
    watch.save("reply.txt", waited.stdout);
    return { status: "finished", text: waited.stdout.trim(), started: true };
  }
  const failed = { status: "failed", text: "", started: true } as const;
  if (waited.exitCode !== EXIT_TIMEOUT && !waited.timedOut)
    return { ...failed, reason: failureOf("wait", waited, watch.screen) };
  return {
    ...failed,
    timed_out: true,
    reason: `the peer did not reply in ${timeoutSeconds} s, and may still be at work`,
  };
}

function peers(args: readonly string[], options: Partial<ProcessOptions>): Promise<CapturedProcess> {
  return captureProcess({
    command: ["herdr-peers", ...args],
    cwd: process.cwd(),
    timeoutSeconds: CALL_SECONDS,
    ...options,
  });
}

function failureOf(verb: string, { missing, exitCode, stderr }: CapturedProcess, screen: Screen): string {
  if (missing) return "herdr-peers is not on PATH";
  return `herdr-peers ${verb} exited ${exitCode}: ${lastLine(screen(stderr))}`;
}
