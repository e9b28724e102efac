import type { RunOutcome } from "@dwp/delegation/internal";
import { captureProcess } from "@dwp/io/process";
import { type AgentRun, profileOf } from "@dwp/pool";
import { accountEnv, lastLine, maybe, outputReader, parsedAs, restAfter } from "@dwp/pool/internal";
import * as z from "zod/mini";
import { type Job, outcomeFrom, type Transport, unavailable } from "./transport.ts";

const count = z.catch(z.number(), 0);
const resultSchema = z.object({
  exit: z.number(),
  result_text: z.string(),
  cli_exit: maybe(z.number()),
  error: maybe(z.string()),
  tokens: maybe(
    z.object({ input: count, output: count, cache_read: count, cache_write: count, total: z.number() }),
  ),
});

const EXIT = { finished: 0, usage: 2, missing: 3, timeout: 4 };
/** ak keeps the time itself. Ours runs out only if ak hangs. */
const GRACE_SECONDS = 30;

/** `ak run`. It prints one object, and passes the agent's own output on to stderr. */
export const agentkit: Transport = {
  async run(job): Promise<RunOutcome> {
    const { account, cwd, env, timeoutSeconds, signal, onSpawn, screen } = job;
    // Variants such as claude-glm run the same CLI.
    const reader = outputReader(account.kind.split("-")[0] as string, screen, { onActivity: job.onActivity });
    const ended = await captureProcess({
      command: commandOf(job),
      input: isTooLongForArgument(job.brief) ? job.brief : undefined,
      cwd,
      env: accountEnv(account, env),
      timeoutSeconds: timeoutSeconds + GRACE_SECONDS,
      signal,
      diesWithUs: job.diesWithUs,
      onSpawn,
      onStderr(chunk) {
        job.onOutput?.(chunk, "stderr");
        const progress = reader.push(chunk);
        job.onProgress?.(progress);
      },
    });
    if (ended.missing) return unavailable("ak is not on PATH");
    job.save("result.json", ended.stdout);

    const result = parsedAs(resultSchema, ended.stdout);
    const exit = result?.exit ?? ended.exitCode;
    const seen = reader.end(result?.cli_exit ?? exit, ended.stderr);
    const why = screen(result?.error ?? seen.reason ?? lastLine(ended.stderr));
    const report = { ...seen, text: result?.result_text ?? "", tokens: result?.tokens ?? seen.tokens };
    const end = (how: Partial<AgentRun>): RunOutcome =>
      outcomeFrom({ ...report, conversation: undefined, reason: undefined, resetsAt: undefined, ...how });
    const failed = { status: "failed", ending: "failed" } as const;

    if (result?.exit === EXIT.finished) return end({ status: "finished", ending: "finished" });
    if (exit === EXIT.usage || exit === EXIT.missing) return unavailable(`ak exited ${exit}: ${why}`);
    if (exit === EXIT.timeout || ended.timedOut)
      return end({ ...failed, reason: `the agent timed out after ${timeoutSeconds} s`, timedOut: true });
    if (seen.status === "usage_limit")
      return end({ reason: why, resetsAt: await restAfter(account, seen, job) });
    const isCircumstance = seen.status === "unavailable" || seen.ending === "context_full";
    return end(isCircumstance ? { reason: seen.reason } : { ...failed, reason: `ak exited ${exit}: ${why}` });
  },
};

function commandOf({ account, cwd, env, timeoutSeconds, readOnly, brief }: Job): string[] {
  const limits = ["--cwd", cwd, "--timeout", String(Math.ceil(timeoutSeconds))];
  const mustAsk = readOnly || accountEnv(account, env).AGENTKIT_PERMISSIONS === "ask";
  const format = ["--output-format", "json", ...(mustAsk ? ["--ask"] : [])];
  const prompt = isTooLongForArgument(brief) ? "-" : brief;
  return ["ak", "run", account.kind, `@${profileOf(account)}`, ...limits, ...format, "--", prompt];
}

/** Linux starts no program with an argument of 128 KiB. */
const isTooLongForArgument = (text: string): boolean => Buffer.byteLength(text) >= 128 * 1024;
