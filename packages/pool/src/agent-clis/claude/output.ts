import { join } from "node:path";
import { isFile, listDir } from "@dwp/io";
import type { Price } from "../../account/account.ts";
import { message, toolCall, toolEnd } from "../../descriptor/activity.ts";
import { endOf } from "../../descriptor/ending.ts";
import { parsedAs } from "../../descriptor/lenient.ts";
import {
  type OutputFormat,
  type RunState,
  type Transcript,
  type Update,
  withReply,
} from "../../descriptor/output.ts";
import { instantOfSeconds, mergeWindows } from "../../descriptor/quota.ts";
import { addTokens, type Tokens, tokensBeyond, tokensOf } from "../../descriptor/usage.ts";
import { costState, type EventOf, event } from "./events.ts";
import { claudeWindow } from "./quota.ts";

/** Dollars for a million input tokens, as Claude Code 2.1 reckons them. Its own total replaces the estimate. */
const INPUT_PRICES = { haiku: 0.1, sonnet: 2, opus: 4, fable: 8 };

export const output: OutputFormat = {
  read(line, state): Update | undefined {
    const seen = parsedAs(event(), line);
    switch (seen?.type) {
      case "system":
        return readNotice(seen);
      case "assistant":
        return readMessage(seen, state);
      case "user":
        return readToolResults(seen);
      case "stream_event":
        return withReply(state, seen.api_message_id, tokensOfReply(seen.event.usage));
      case "rate_limit_event":
        return readRateLimit(seen, state);
      default:
        return seen && readResult(seen, state);
    }
  },
  chatter: /^\{"type":"(stream_event|system","subtype":"hook_(started|progress))"/,
  listPrice(model): Price {
    const [, input = INPUT_PRICES.opus] =
      Object.entries(INPUT_PRICES).find(([name]) => model.includes(name)) ?? [];
    return { input, output: 5 * input, cached: input / 20 };
  },
};

export const transcript: Transcript = {
  find: (folder, conversation) =>
    listDir(join(folder, "projects"))
      .map((project) => join(folder, "projects", project, `${conversation}.jsonl`))
      .find(isFile),
  read(line, state): Update | undefined {
    const seen = line.includes('"cost-state"') ? parsedAs(costState(), line) : undefined;
    return seen && readTotals(seen.totalCostUSD, seen.modelUsage, state);
  },
};

function readNotice(notice: EventOf<"system">): Update | undefined {
  const { subtype, error = "a request failed", error_status: httpStatus } = notice;
  if (subtype === "init") return { conversation: notice.session_id, model: notice.model };
  if (subtype === "api_retry") return { trouble: endOf({ text: error, httpStatus }) };
  const size = subtype === "hook_response" && /"context_window_size":(\d+)/.exec(notice.stderr ?? "")?.[1];
  return size ? { contextSize: Number(size) } : undefined;
}

function readMessage(
  { error, message: reply, parent_tool_use_id: parent }: EventOf<"assistant">,
  state: RunState,
): Update {
  const text = reply.content.map((block) => block.text ?? "").join("");
  if (error) return parent ? {} : { end: endOf({ text, code: error }) };
  const used = tokensOfReply(reply.usage);
  const calls = reply.content.flatMap(({ id, name, input }) => (id && name ? toolCall(id, name, input) : []));
  const counted = reply.usage && withReply(state, reply.id ?? String(state.tokens?.total), used);
  if (parent) return { ...counted, activity: calls };
  return {
    ...counted,
    text: text || state.text,
    contextTokens: used.total - used.output,
    end: undefined,
    trouble: undefined,
    activity: [...message(text), ...calls],
  };
}

function readToolResults({ message: { content }, tool_result_meta: [meta] = [] }: EventOf<"user">): Update {
  const wasRefused = /rejected|permission/.test(meta?.non_execution_kind ?? "");
  return {
    activity: content.flatMap(({ tool_use_id: id, is_error }) =>
      id ? toolEnd(id, is_error, wasRefused) : [],
    ),
  };
}

function readRateLimit({ rate_limit_info: info }: EventOf<"rate_limit_event">, state: RunState): Update {
  const reported = Object.entries(info.unifiedWindows ?? { [info.rateLimitType ?? ""]: info });
  const windows = reported.flatMap(([name, window]) =>
    claudeWindow(name, window?.utilization && window.utilization * 100, window?.resetsAt),
  );
  const model = Object.keys(INPUT_PRICES).find((name) => info.rateLimitType?.endsWith(`_${name}`));
  const isRejected = info.status === "rejected";
  // A rejection that names no reset is a throttle.
  const isThrottle = isRejected && info.resetsAt === undefined;
  return {
    windows: mergeWindows(state.windows, windows),
    limitWarning: state.limitWarning || (info.status !== "allowed" && !model && !isThrottle),
    rejectedUntil: isRejected ? instantOfSeconds(info.resetsAt) : undefined,
    rejectedModel: isRejected ? model : undefined,
  };
}

function readResult(result: EventOf<"result">, state: RunState): Update {
  const sizes = Object.values(result.modelUsage ?? {}).map((model) => model.contextWindow ?? 0);
  const facts = {
    ...readTotals(result.total_cost_usd, result.modelUsage, state),
    contextSize: Math.max(0, ...sizes) || state.contextSize,
    activity: (result.permission_denials ?? []).flatMap(({ tool_use_id: id, tool_name, tool_input }) => [
      toolCall(id, tool_name, tool_input),
      toolEnd(id, true, true),
    ]),
  };
  // A refused request ends with the subtype `success` too.
  if (!result.is_error && result.subtype === "success")
    return { ...facts, text: result.result || state.text, end: { ending: "finished" } };
  const stated = endOf({
    text: result.result ?? result.errors?.join("; ") ?? result.subtype ?? "",
    code: `${result.terminal_reason} ${result.subtype}`,
    httpStatus: result.api_error_status,
  });
  return { ...facts, end: stated.ending === "failed" ? (state.end ?? stated) : stated };
}

/** Its totals count from the conversation's beginning, unless it was killed before it could save them. */
function readTotals(
  cost: number | undefined,
  models: EventOf<"result">["modelUsage"],
  state: RunState,
): Update {
  const all = Object.values(models ?? {})
    .map((use) =>
      tokensOf(use.inputTokens, use.outputTokens, use.cacheReadInputTokens, use.cacheCreationInputTokens),
    )
    .reduce(addTokens, tokensOf());
  const isCarriedOver = all.total - (state.before?.tokens?.total ?? 0) >= (state.tokens?.total ?? 0);
  const before = isCarriedOver ? state.before : undefined;
  return {
    before,
    tokens: models ? tokensBeyond(all, before?.tokens) : state.tokens,
    costUsd: cost && Math.max(0, cost - (before?.costUsd ?? 0)),
  };
}

function tokensOfReply(use: EventOf<"assistant">["message"]["usage"]): Tokens {
  return tokensOf(
    use?.input_tokens,
    use?.output_tokens,
    use?.cache_read_input_tokens,
    use?.cache_creation_input_tokens,
  );
}
