import * as z from "zod/mini";
import { lazySchema, maybe, maybeNumber, type Parsed, parsedAs } from "../../descriptor/lenient.ts";
import {
  addTokens,
  endOfHttpStatus,
  type OutputFormat,
  type RunState,
  type Tokens,
  tokensOf,
} from "../../descriptor/output.ts";
import { instantOfSeconds, mergeWindows } from "../../descriptor/quota.ts";
import { claudeWindow } from "./quota.ts";

const use = lazySchema(() => z.object({ utilization: maybeNumber(), resetsAt: maybeNumber() }));

const assistantEvent = lazySchema(() =>
  z.object({
    type: z.literal("assistant"),
    parent_tool_use_id: maybe(z.string()),
    error: maybe(z.string()),
    message: z.object({
      content: z.array(z.object({ text: maybe(z.string()) })),
      usage: maybe(
        z.object({
          input_tokens: maybeNumber(),
          cache_read_input_tokens: maybeNumber(),
          cache_creation_input_tokens: maybeNumber(),
        }),
      ),
    }),
  }),
);

const rateLimitEvent = lazySchema(() =>
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({
      utilization: maybeNumber(),
      resetsAt: maybeNumber(),
      status: z.string(),
      rateLimitType: maybe(z.string()),
      unifiedWindows: maybe(z.record(z.string(), maybe(use()))),
    }),
  }),
);

const modelUse = lazySchema(() =>
  z.object({
    inputTokens: maybeNumber(),
    outputTokens: maybeNumber(),
    cacheReadInputTokens: maybeNumber(),
    cacheCreationInputTokens: maybeNumber(),
    contextWindow: maybeNumber(),
  }),
);

const resultEvent = lazySchema(() =>
  z.object({
    type: z.literal("result"),
    subtype: maybe(z.string()),
    is_error: maybe(z.boolean()),
    result: maybe(z.string()),
    api_error_status: maybeNumber(),
    total_cost_usd: maybeNumber(),
    // Unlike `usage`, this covers the whole process, compaction included.
    modelUsage: maybe(z.record(z.string(), modelUse())),
  }),
);

const event = lazySchema(() =>
  z.discriminatedUnion("type", [assistantEvent(), rateLimitEvent(), resultEvent()]),
);

/** The HTTP status behind each kind of error, since some arise before any request. */
const ERROR_STATUS: Readonly<Record<string, number>> = {
  authentication_failed: 401,
  billing_error: 402,
  rate_limit: 429,
};

export const output: OutputFormat = {
  read(line, state): Partial<RunState> | undefined {
    const seen = parsedAs(event(), line);
    if (seen?.type === "assistant") return seen.parent_tool_use_id ? undefined : readMessage(seen, state);
    return seen?.type === "result" ? readResult(seen, state) : seen && readRateLimit(seen, state);
  },
};

function readMessage({ error, message }: Parsed<typeof assistantEvent>, state: RunState): Partial<RunState> {
  const text = message.content.map((block) => block.text ?? "").join("");
  if (error) return { ending: endOfHttpStatus(ERROR_STATUS[error], text) };
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = message.usage ?? {};
  const context = tokensOf(input_tokens, 0, cache_read_input_tokens, cache_creation_input_tokens);
  return { text: text || state.text, contextTokens: context.total, ending: undefined };
}

function readRateLimit(
  { rate_limit_info: info }: Parsed<typeof rateLimitEvent>,
  state: RunState,
): Partial<RunState> {
  const reported = Object.entries(info.unifiedWindows ?? { [info.rateLimitType ?? ""]: info });
  const windows = reported.flatMap(([name, window]) =>
    claudeWindow(name, window?.utilization && window.utilization * 100, window?.resetsAt),
  );
  return {
    windows: mergeWindows(state.windows, windows),
    limitWarning: state.limitWarning || info.status !== "allowed",
    rejectedUntil: info.status === "rejected" ? instantOfSeconds(info.resetsAt) : undefined,
  };
}

function readResult(result: Parsed<typeof resultEvent>, state: RunState): Partial<RunState> {
  const models = Object.values(result.modelUsage ?? {});
  const size = Math.max(0, ...models.map((model) => model.contextWindow ?? 0));
  const usage = {
    tokens: result.modelUsage && models.map(tokensOfModel).reduce(addTokens, tokensOf()),
    costUsd: result.total_cost_usd,
    contextPct: size && state.contextTokens ? Math.round((100 * state.contextTokens) / size) : undefined,
  };
  // A refused request ends with the subtype `success` too.
  if (!result.is_error && result.subtype === "success")
    return { ...usage, text: result.result || state.text, ending: { status: "finished" } };
  const stated = endOfHttpStatus(result.api_error_status, result.result ?? result.subtype);
  return { ...usage, ending: stated.status === "failed" ? (state.ending ?? stated) : stated };
}

function tokensOfModel(use: Parsed<typeof modelUse>): Tokens {
  return tokensOf(use.inputTokens, use.outputTokens, use.cacheReadInputTokens, use.cacheCreationInputTokens);
}
