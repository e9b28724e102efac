import { lazySchema } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { message, toolCall, toolEnd } from "../../descriptor/activity.ts";
import { endOf } from "../../descriptor/ending.ts";
import { maybe, maybeNumber, type Parsed, parsedAs } from "../../descriptor/lenient.ts";
import type { OutputFormat, RunState, Transcript, Update } from "../../descriptor/output.ts";
import { type Tokens, tokensBeyond, tokensOfPrompt } from "../../descriptor/usage.ts";
import { sessionFiles, spentUntil } from "./quota.ts";

const usage = lazySchema(() =>
  z.object({
    input_tokens: maybeNumber(),
    cached_input_tokens: maybeNumber(),
    cache_write_input_tokens: maybeNumber(),
    output_tokens: maybeNumber(),
  }),
);

const item = lazySchema(() =>
  z.looseObject({
    id: z.catch(z.string(), ""),
    type: z.string(),
    text: maybe(z.string()),
    status: maybe(z.string()),
    changes: maybe(z.array(z.object({ path: z.string() }))),
  }),
);

// An `error` event or item alone may be a mere warning, such as a reconnection.
const event = lazySchema(() =>
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
    z.object({ type: z.literal(["item.started", "item.completed"]), item: item() }),
    z.object({ type: z.literal("turn.completed"), usage: maybe(usage()) }),
    z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
  ]),
);

const tokenCount = lazySchema(() =>
  z.object({
    payload: z.object({
      type: z.literal("token_count"),
      info: maybe(
        z.object({
          total_token_usage: usage(),
          last_token_usage: usage(),
          model_context_window: maybeNumber(),
        }),
      ),
    }),
  }),
);

const TOOLS = ["command_execution", "file_change", "mcp_tool_call", "web_search"];

export const output: OutputFormat = {
  lacksCost: true,
  read(line, state): Update | undefined {
    const seen = parsedAs(event(), line);
    switch (seen?.type) {
      case "thread.started":
        return { conversation: seen.thread_id };
      // A failed turn carries no code, only Codex's own words.
      case "turn.failed":
        return { end: endOf({ text: seen.error.message }) };
      case "turn.completed":
        return { end: { ending: "finished" }, tokens: usedSoFar(seen.usage, state) };
      default:
        return seen && readItem(seen.item, seen.type === "item.completed");
    }
  },
};

/** Its output tells usage only when a turn has completed. Its session record tells it after each reply. */
export const transcript: Transcript = {
  find: (folder, conversation) => sessionFiles(folder).find((path) => path.endsWith(`${conversation}.jsonl`)),
  read(line, state): Update | undefined {
    const seen = line.includes('"token_count"') ? parsedAs(tokenCount(), line) : undefined;
    if (!seen) return undefined;
    const { info } = seen.payload;
    return {
      rejectedUntil: spentUntil(line),
      tokens: usedSoFar(info?.total_token_usage, state),
      ...(info && {
        contextTokens: info.last_token_usage.input_tokens,
        contextSize: info.model_context_window,
      }),
    };
  },
};

function readItem(
  { id, type, text = "", status, changes, ...rest }: Parsed<typeof item>,
  hasEnded: boolean,
): Update | undefined {
  if (type === "agent_message") return { text, activity: message(text) };
  if (!TOOLS.includes(type)) return undefined;
  // The patch is not told, so its id keeps two edits of one file from passing for a repetition.
  const call = toolCall(id, type, changes ? { path: changes.map(({ path }) => path).join(" "), id } : rest);
  return { activity: hasEnded ? [call, toolEnd(id, status === "failed", status === "declined")] : [call] };
}

/** Codex counts from the conversation's beginning. */
function usedSoFar(all: Parsed<typeof usage> | undefined, { before, tokens }: RunState): Tokens | undefined {
  if (!all) return tokens;
  const whole = tokensOfPrompt(
    all.input_tokens,
    all.output_tokens,
    all.cached_input_tokens,
    all.cache_write_input_tokens,
  );
  const used = tokensBeyond(whole, before?.tokens);
  return tokens && tokens.total > used.total ? tokens : used;
}
