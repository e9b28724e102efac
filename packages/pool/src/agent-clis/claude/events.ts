// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* The parts of Claude Code's `stream-json` that dwp reads. */
import { lazySchema } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { maybe, maybeNumber } from "../../descriptor/lenient.ts";

const maybeText = () => maybe(z.string());

const replyUse = () =>
  maybe(
    z.object({
      input_tokens: maybeNumber(),
      output_tokens: maybeNumber(),
      cache_read_input_tokens: maybeNumber(),
      cache_creation_input_tokens: maybeNumber(),
    }),
  );

/** Unlike a result's `usage`, this covers the whole conversation, compaction included. */
const modelUsage = () =>
  maybe(
    z.record(
      z.string(),
      z.object({
        inputTokens: maybeNumber(),
        outputTokens: maybeNumber(),
        cacheReadInputTokens: maybeNumber(),
        cacheCreationInputTokens: maybeNumber(),
        contextWindow: maybeNumber(),
      }),
    ),
  );

export const event = lazySchema(() =>
  z.discriminatedUnion("type", [
    z.object({
      type: z.literal("system"),
      subtype: z.string(),
      session_id: maybeText(),
      model: maybeText(),
      stderr: maybeText(),
      error: maybeText(),
      error_status: maybeNumber(),
    }),
    z.object({
      type: z.literal("assistant"),
      parent_tool_use_id: maybeText(),
      error: maybeText(),
      message: z.object({
        id: maybeText(),
        content: z.array(
          z.object({ text: maybeText(), id: maybeText(), name: maybeText(), input: z.optional(z.unknown()) }),
        ),
        usage: replyUse(),
      }),
    }),
    z.object({
      type: z.literal("user"),
      message: z.object({
        content: z.array(z.object({ tool_use_id: maybeText(), is_error: maybe(z.boolean()) })),
      }),
      tool_result_meta: maybe(z.array(z.object({ non_execution_kind: maybeText() }))),
    }),
    z.object({
      type: z.literal("stream_event"),
      api_message_id: z.string(),
      event: z.object({ type: z.literal("message_delta"), usage: replyUse() }),
    }),
    z.object({
      type: z.literal("rate_limit_event"),
      rate_limit_info: z.object({
        utilization: maybeNumber(),
        resetsAt: maybeNumber(),
        status: z.string(),
        rateLimitType: maybeText(),
        unifiedWindows: maybe(
          z.record(z.string(), maybe(z.object({ utilization: maybeNumber(), resetsAt: maybeNumber() }))),
        ),
      }),
    }),
    z.object({
      type: z.literal("result"),
      subtype: maybeText(),
      is_error: maybe(z.boolean()),
      result: maybeText(),
      errors: maybe(z.array(z.string())),
      terminal_reason: maybeText(),
      api_error_status: maybeNumber(),
      total_cost_usd: maybeNumber(),
      modelUsage: modelUsage(),
      permission_denials: maybe(
        z.array(z.object({ tool_name: z.string(), tool_use_id: z.string(), tool_input: z.unknown() })),
      ),
    }),
  ]),
);

export type EventOf<Type> = Extract<z.output<ReturnType<typeof event>>, { type: Type }>;

/** What it notes in its transcript as it exits, also when it is told to. */
export const costState = lazySchema(() =>
  z.object({ type: z.literal("cost-state"), totalCostUSD: z.number(), modelUsage: modelUsage() }),
);
