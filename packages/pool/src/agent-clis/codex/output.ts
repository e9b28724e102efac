import * as z from "zod/mini";
import { lazySchema, maybe, maybeNumber, type Parsed, parsedAs } from "../../descriptor/lenient.ts";
import {
  endOfHttpStatus,
  type OutputFormat,
  type RunEnd,
  type RunState,
  type Tokens,
  tokensOf,
} from "../../descriptor/output.ts";

const usage = lazySchema(() =>
  z.object({
    input_tokens: maybeNumber(),
    cached_input_tokens: maybeNumber(),
    cache_write_input_tokens: maybeNumber(),
    output_tokens: maybeNumber(),
  }),
);

// An `error` event or item alone may be a mere warning, such as a reconnection.
const event = lazySchema(() =>
  z.discriminatedUnion("type", [
    z.object({
      type: z.literal("item.completed"),
      item: z.object({ type: z.literal("agent_message"), text: z.string() }),
    }),
    z.object({ type: z.literal("turn.completed"), usage: maybe(usage()) }),
    z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
  ]),
);

// A failed turn carries no code, only Codex's own words.
const LIMIT = /hit your (usage limit|spend cap)|out of credits|quota exceeded|rate limit (reached|exceeded)/i;
const LOGGED_OUT = /^Missing environment variable|(log|sign) in again/i;

export const output: OutputFormat = {
  read(line): Partial<RunState> | undefined {
    const seen = parsedAs(event(), line);
    if (seen?.type === "item.completed") return { text: seen.item.text };
    if (seen?.type === "turn.failed") return { ending: failure(seen.error.message) };
    return seen && { ending: { status: "finished" }, tokens: seen.usage && tokensOfTurn(seen.usage) };
  },
};

function failure(message: string): RunEnd {
  if (LIMIT.test(message)) return { status: "usage_limit", reason: message };
  if (LOGGED_OUT.test(message)) return { status: "unavailable", reason: message };
  return endOfHttpStatus(Number(/\bstatus:? (\d{3})\b/.exec(message)?.[1]), message);
}

function tokensOfTurn(turn: Parsed<typeof usage>): Tokens {
  const {
    input_tokens: all = 0,
    cached_input_tokens: read = 0,
    cache_write_input_tokens: written = 0,
  } = turn;
  return tokensOf(Math.max(0, all - read - written), turn.output_tokens, read, written);
}
