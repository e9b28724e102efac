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

const stats = lazySchema(() =>
  z.object({
    input_tokens: maybeNumber(),
    output_tokens: maybeNumber(),
    cached: maybeNumber(),
    total_tokens: maybeNumber(),
  }),
);

const event = lazySchema(() =>
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
    z.object({ type: z.literal("tool_use") }),
    z.object({
      type: z.literal("result"),
      status: z.string(),
      error: maybe(z.object({ message: z.string() })),
      stats: maybe(stats()),
    }),
  ]),
);

const LIMIT = /RESOURCE_EXHAUSTED|exhausted your|exceeded your current quota|request a quota increase/i;
const BAD_KEY = /API key not valid|API_KEY_INVALID/;
const LOGGED_OUT_EXIT = 41;
const UNTRUSTED_EXIT = 55;

export const output: OutputFormat = {
  read(line, state): Partial<RunState> | undefined {
    const seen = parsedAs(event(), line);
    // A message comes in pieces, and ends at the next tool call.
    if (seen?.type === "message") return { text: state.text + seen.content };
    if (seen?.type !== "result") return seen && { text: "" };
    const ending: RunEnd =
      seen.status === "success" ? { status: "finished" } : failure(seen.error?.message ?? seen.status);
    return { ending, tokens: seen.stats && tokensOfRun(seen.stats) };
  },
  exit(exitCode, reason): RunEnd | undefined {
    if (exitCode === LOGGED_OUT_EXIT) return { status: "unavailable", reason };
    if (exitCode === UNTRUSTED_EXIT)
      return {
        status: "unavailable",
        reason: "Gemini CLI does not trust its checkout.",
        remedy: "trust a folder that holds it, or declare the account with --arg=--skip-trust",
      };
    // A refused request exits with its HTTP status, cut to the one byte that an exit code holds.
    const httpStatus = [401, 429].find((status) => status % 256 === exitCode);
    return httpStatus ? endOfHttpStatus(httpStatus, reason) : undefined;
  },
};

function failure(reason: string): RunEnd {
  if (LIMIT.test(reason)) return { status: "usage_limit", reason };
  return { status: BAD_KEY.test(reason) ? "unavailable" : "failed", reason };
}

/** Thinking is billed as output, but shows only in the total. */
function tokensOfRun({
  input_tokens = 0,
  output_tokens = 0,
  cached = 0,
  total_tokens = 0,
}: Parsed<typeof stats>): Tokens {
  return tokensOf(
    Math.max(0, input_tokens - cached),
    Math.max(output_tokens, total_tokens - input_tokens),
    cached,
  );
}
