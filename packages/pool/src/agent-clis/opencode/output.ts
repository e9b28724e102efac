import * as z from "zod/mini";
import { lazySchema, maybe, maybeNumber, type Parsed, parsedAs } from "../../descriptor/lenient.ts";
import {
  addTokens,
  endOfHttpStatus,
  type OutputFormat,
  type RunState,
  tokensOf,
} from "../../descriptor/output.ts";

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
    z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
    z.object({ type: z.literal("step_finish"), part: step() }),
    z.object({
      type: z.literal("error"),
      error: z.object({
        name: z.string(),
        data: maybe(z.object({ message: maybe(z.string()), statusCode: maybeNumber() })),
      }),
    }),
  ]),
);

export const output: OutputFormat = {
  read(line, state): Partial<RunState> | undefined {
    const seen = parsedAs(event(), line);
    if (seen?.type === "text") return { text: seen.part.text };
    if (seen?.type !== "error") return seen && readStep(seen.part, state);
    const { name, data } = seen.error;
    return {
      ending: endOfHttpStatus(name === "ProviderAuthError" ? 401 : data?.statusCode, data?.message ?? name),
    };
  },
};

function readStep({ reason, cost, tokens }: Parsed<typeof step>, state: RunState): Partial<RunState> {
  const output = (tokens?.output ?? 0) + (tokens?.reasoning ?? 0);
  const used = tokens && tokensOf(tokens.input, output, tokens.cache?.read, tokens.cache?.write);
  return {
    tokens: used ? addTokens(state.tokens, used) : state.tokens,
    costUsd: cost === undefined ? state.costUsd : (state.costUsd ?? 0) + cost,
    ending: reason === "stop" ? { status: "finished" } : state.ending,
  };
}
