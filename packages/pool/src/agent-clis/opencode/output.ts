import { lazySchema } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { message, toolCall, toolEnd } from "../../descriptor/activity.ts";
import { endOf, type RunEnd } from "../../descriptor/ending.ts";
import { maybe, maybeNumber, type Parsed, parsedAs } from "../../descriptor/lenient.ts";
import type { OutputFormat, RunState, Update } from "../../descriptor/output.ts";
import { addTokens, tokensOf } from "../../descriptor/usage.ts";

const step = lazySchema(() =>
  z.object({
    reason: maybe(z.string()),
    cost: maybeNumber(),
    tokens: maybe(
      z.object({
        input: maybeNumber(),
        output: maybeNumber(),
        reasoning: maybeNumber(),
        cache: maybe(z.object({ read: maybeNumber(), write: maybeNumber() })),
      }),
    ),
  }),
);

const event = lazySchema(() =>
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("step_start"), sessionID: maybe(z.string()) }),
    z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
    z.object({
      type: z.literal("tool_use"),
      part: z.object({
        callID: z.string(),
        tool: z.string(),
        state: z.object({ input: z.optional(z.unknown()), error: maybe(z.string()) }),
      }),
    }),
    z.object({ type: z.literal("step_finish"), part: step() }),
    z.object({
      type: z.literal("error"),
      error: z.object({
        name: z.string(),
        data: maybe(
          z.object({
            message: maybe(z.string()),
            statusCode: maybeNumber(),
            responseHeaders: maybe(z.object({ "retry-after": maybe(z.string()) })),
          }),
        ),
      }),
    }),
  ]),
);

const REFUSED = /^The user (has specified a rule|rejected permission)/;
const REQUEST_FAILED = /message="stream error" .* small=false .*error\.error="(?:AI_\w+: )?(.*)"/;
const STEP_ENDS: Readonly<Record<string, RunEnd>> = {
  stop: { ending: "finished" },
  length: { ending: "context_full", reason: "the model ran out of room for its reply" },
};

export const output: OutputFormat = {
  read(line, state): Update | undefined {
    const seen = parsedAs(event(), line);
    switch (seen?.type) {
      case "step_start":
        return { conversation: seen.sessionID, mayBeInTool: true, end: undefined, trouble: undefined };
      case "text":
        return { text: seen.part.text, activity: message(seen.part.text) };
      case "tool_use": {
        const { callID: id, tool, state: call } = seen.part;
        const wasRefused = REFUSED.test(call.error ?? "");
        return {
          activity: [toolCall(id, tool, call.input), toolEnd(id, call.error !== undefined, wasRefused)],
        };
      }
      case "error": {
        const { name: code, data } = seen.error;
        const retryAfterSeconds = Number(data?.responseHeaders?.["retry-after"]);
        return {
          end: endOf({ text: data?.message ?? code, code, httpStatus: data?.statusCode, retryAfterSeconds }),
        };
      }
      default:
        return seen && readStep(seen.part, state);
    }
  },
  readStderr(line): Update | undefined {
    const text = REQUEST_FAILED.exec(line)?.[1];
    return text === undefined ? undefined : { trouble: endOf({ text }), mayBeInTool: false };
  },
};

function readStep({ reason = "", cost, tokens }: Parsed<typeof step>, state: RunState): Update {
  const output = (tokens?.output ?? 0) + (tokens?.reasoning ?? 0);
  const used = tokens && tokensOf(tokens.input, output, tokens.cache?.read, tokens.cache?.write);
  return {
    tokens: used ? addTokens(state.tokens, used) : state.tokens,
    costUsd: cost === undefined ? state.costUsd : (state.costUsd ?? 0) + cost,
    mayBeInTool: false,
    end: STEP_ENDS[reason] ?? state.end,
  };
}
