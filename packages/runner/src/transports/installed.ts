import { callTransport } from "@dwp/abilities/internal";
import { readConfig } from "@dwp/config";
import type { RunOutcome } from "@dwp/delegation/internal";
import { accountEnv, restAfter } from "@dwp/pool/internal";
import { describeProblems, instantOf } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { TransportJob } from "./addon-interface.ts";
import { type Job, outcomeFrom, type Transport, unavailable } from "./transport.ts";

const amount = z.number().check(z.gte(0));
const resultSchema = z.object({
  status: z.enum(["finished", "failed", "usage_limit", "unavailable"]),
  text: z.optional(z.string()),
  reason: z.optional(z.string()),
  tokens: z.optional(
    z.object({ input: amount, output: amount, cache_read: amount, cache_write: amount, total: amount }),
  ),
  costUsd: z.optional(amount),
  resetsAt: z.optional(z.iso.datetime({ offset: true })),
});

/** A third party's `transport.js`. */
export function installedTransport(key: string): Transport {
  return {
    async run(job): Promise<RunOutcome> {
      // Asked again here, where its code is run: the launch may have been admitted long ago, or on another machine.
      const addon = readConfig().installed?.[key];
      if (!addon?.enabled)
        return unavailable(`the addon ${key} is not installed and enabled on this machine`);
      const { account, cwd, timeoutSeconds, signal, diesWithUs, onSpawn, screen } = job;
      const { value, problem, timedOut } = await callTransport(addon.folder, termsOf(job), {
        ...{ cwd, timeoutSeconds, signal, diesWithUs, onSpawn },
        env: accountEnv(account, job.env),
        onStdout: (chunk) => job.onOutput?.(chunk, "stdout"),
        onStderr: (chunk) => job.onOutput?.(chunk, "stderr"),
      });
      const failed = (why: string): RunOutcome =>
        outcomeFrom({ status: "failed", text: "", reason: screen(`addon ${key}: ${why}`), timedOut });
      if (problem) return failed(problem);

      const result = validate(resultSchema, value);
      if (!result.ok) return failed(describeProblems("result", result.problems).join("; "));
      const { status, text = "", reason = status, resetsAt, ...usage } = result.value;
      const reset = { resetsAt: resetsAt === undefined ? undefined : instantOf(Date.parse(resetsAt)) };
      return outcomeFrom({
        ...{ ...usage, status, text },
        reason: status === "finished" ? undefined : screen(reason),
        resetsAt: status === "usage_limit" ? await restAfter(account, reset, job) : undefined,
      });
    },
  };
}

function termsOf(job: Job): Omit<TransportJob, "env" | "signal"> {
  const { account, brief, cwd, timeoutSeconds, readOnly = false, network = false } = job;
  const { role = readOnly ? "reviewer" : "writer", commandClasses = [], extraDirs = [] } = job;
  return { account, brief, cwd, readOnly, role, commandClasses, extraDirs, network, timeoutSeconds };
}
