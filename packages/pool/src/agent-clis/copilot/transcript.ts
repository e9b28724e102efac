import { join } from "node:path";
import { isFile } from "@dwp/io";
import { lazySchema } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { endOf } from "../../descriptor/ending.ts";
import { maybe, maybeNumber, parsedAs } from "../../descriptor/lenient.ts";
import { type Transcript, type Update, withReply } from "../../descriptor/output.ts";
import { tokensOfPrompt } from "../../descriptor/usage.ts";

const event = lazySchema(() =>
  z.discriminatedUnion("type", [
    z.object({
      type: z.literal("session.usage_record"),
      id: z.string(),
      data: z.object({
        usage: z.object({
          inputTokens: maybeNumber(),
          outputTokens: maybeNumber(),
          cacheReadTokens: maybeNumber(),
          cacheWriteTokens: maybeNumber(),
        }),
      }),
    }),
    z.object({
      type: z.literal("session.error"),
      data: z.object({ message: z.string(), errorType: maybe(z.string()), statusCode: maybeNumber() }),
    }),
  ]),
);

/** Over ACP, Copilot ends a failed turn like any other, and words the error as the agent's own message. */
export const transcript: Transcript = {
  find: (folder, conversation) => [join(folder, "session-state", conversation, "events.jsonl")].find(isFile),
  read(line, state): Update | undefined {
    const seen = parsedAs(event(), line);
    if (seen?.type === "session.error") {
      const { message: text, errorType: code, statusCode: httpStatus } = seen.data;
      return { end: endOf({ text, code, httpStatus }) };
    }
    if (!seen) return undefined;
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = seen.data.usage;
    return withReply(
      state,
      seen.id,
      tokensOfPrompt(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens),
    );
  },
};
