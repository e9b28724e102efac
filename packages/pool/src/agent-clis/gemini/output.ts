import { join } from "node:path";
import { listDir } from "@dwp/io";
import { lazySchema } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { toolCall, toolEnd } from "../../descriptor/activity.ts";
import { endOf, type RunEnd } from "../../descriptor/ending.ts";
import { maybe, maybeNumber, parsedAs } from "../../descriptor/lenient.ts";
import { type OutputFormat, type Transcript, type Update, withReply } from "../../descriptor/output.ts";
import { type Tokens, tokensOfPrompt } from "../../descriptor/usage.ts";

const event = lazySchema(() =>
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("init"), session_id: z.string() }),
    z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
    z.object({
      type: z.literal("tool_use"),
      tool_id: z.catch(z.string(), ""),
      tool_name: z.catch(z.string(), ""),
      parameters: z.optional(z.unknown()),
    }),
    z.object({
      type: z.literal("tool_result"),
      tool_id: z.string(),
      error: maybe(z.object({ type: z.string() })),
    }),
    z.object({ type: z.literal("error"), message: z.string() }),
    z.object({
      type: z.literal("result"),
      status: z.string(),
      error: maybe(z.object({ message: z.string() })),
      stats: maybe(
        z.object({
          input_tokens: maybeNumber(),
          output_tokens: maybeNumber(),
          cached: maybeNumber(),
          total_tokens: maybeNumber(),
        }),
      ),
    }),
  ]),
);

const reply = lazySchema(() =>
  z.object({
    type: z.literal("gemini"),
    id: z.string(),
    tokens: z.object({
      input: z.number(),
      output: maybeNumber(),
      cached: maybeNumber(),
      total: maybeNumber(),
    }),
    toolCalls: maybe(z.array(z.unknown())),
  }),
);

/** Gemini CLI takes this for the size of every model's context. */
const CONTEXT_SIZE = 1_048_576;
/** It stops for these, and then reports success. */
const STUCK = /^(Loop detected|Maximum session turns)/;
const LOGGED_OUT_EXIT = 41;
const UNTRUSTED_EXIT = 55;
const HTTP_STATUSES = [401, 403, 404, 429, 500, 502, 503, 504];

export const output: OutputFormat = {
  lacksCost: true,
  read(line, state): Update | undefined {
    const seen = parsedAs(event(), line);
    switch (seen?.type) {
      case "init":
        return { conversation: seen.session_id };
      // A message comes in pieces, and ends at the next tool call.
      case "message":
        return { text: state.text + seen.content, activity: [{ kind: "text", text: seen.content }] };
      case "tool_use":
        return { text: "", activity: [toolCall(seen.tool_id, seen.tool_name, seen.parameters)] };
      case "tool_result":
        return {
          activity: [
            toolEnd(seen.tool_id, seen.error !== undefined, seen.error?.type === "policy_violation"),
          ],
        };
      case "error":
        return STUCK.test(seen.message) ? { end: { ending: "failed", reason: seen.message } } : undefined;
      case "result": {
        const { status, error, stats } = seen;
        const end =
          status === "success"
            ? (state.end ?? { ending: "finished" })
            : endOf({ text: error?.message ?? status });
        const tokens =
          stats && counted(stats.input_tokens, stats.output_tokens, stats.cached, stats.total_tokens);
        return { end, tokens: tokens ?? state.tokens };
      }
      default:
        return undefined;
    }
  },
  exit(exitCode, reason, { end, text, tokens, owesReply }): RunEnd | undefined {
    if (exitCode === LOGGED_OUT_EXIT) return { ending: "unavailable", reason };
    if (exitCode === UNTRUSTED_EXIT)
      return {
        ending: "unavailable",
        reason: "Gemini CLI does not trust its checkout.",
        remedy: "trust a folder that holds it, or declare the account with --arg=--skip-trust",
      };
    // It sends no request that would overflow the context, says nothing of that, and reports success.
    if (end?.ending === "finished" && text === "" && (owesReply || tokens?.total === 0))
      return { ending: "context_full", reason: "the next request would not fit the model's context" };
    // A refused request exits with its HTTP status, cut to the one byte that an exit code holds.
    const httpStatus = HTTP_STATUSES.find((status) => status % 256 === exitCode);
    return httpStatus ? endOf({ text: reason, httpStatus }) : undefined;
  },
};

/** Its output tells usage only at the end. Its record of the chat tells it after each reply. */
export const transcript: Transcript = {
  find(folder, conversation): string | undefined {
    const projects = join(folder, ".gemini/tmp");
    return listDir(projects)
      .map((project) => join(projects, project, "chats"))
      .flatMap((chats) => listDir(chats).map((name) => join(chats, name)))
      .find((path) => path.endsWith(`-${conversation.slice(0, 8)}.jsonl`));
  },
  read(line, state): Update | undefined {
    const seen = parsedAs(reply(), line);
    if (!seen) return undefined;
    const { input, output, cached, total } = seen.tokens;
    return {
      // The result has counted them all.
      ...(state.end ? {} : withReply(state, seen.id, counted(input, output, cached, total))),
      contextTokens: input,
      contextSize: CONTEXT_SIZE,
      owesReply: Boolean(seen.toolCalls?.length),
    };
  },
};

/** Thinking is billed as output, but shows only in the total. */
function counted(prompt = 0, output = 0, cached = 0, total = 0): Tokens {
  return tokensOfPrompt(prompt, Math.max(output, total - prompt), cached);
}
