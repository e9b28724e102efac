/* What an ACP agent's updates and answers mean. Pure. */
import type { PromptResponse, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { shellWord } from "@dwp/wire/shell";
import * as z from "zod/mini";
import { type Activity, type ToolCall, toolCall, toolEnd } from "../descriptor/activity.ts";
import { endOf, type RunEnd } from "../descriptor/ending.ts";
import { maybeNumber } from "../descriptor/lenient.ts";
import type { RunState, Update } from "../descriptor/output.ts";
import { type Tokens, tokensOf } from "../descriptor/usage.ts";
import type { Action } from "../permissions/grant.ts";

const AUTH_REQUIRED = -32000;
const DWP_TOOL = /^(mcp_+)?dwp[-_/]+\w+$/;

const STOPS: Readonly<Record<string, RunEnd>> = {
  end_turn: { ending: "finished" },
  max_tokens: { ending: "context_full", reason: "the model ran out of tokens" },
};

/** Not yet part of the stable protocol, though agents send it. */
const turnUsage = z.object({
  usage: z.object({
    totalTokens: z.number(),
    outputTokens: z.number(),
    cachedReadTokens: maybeNumber(),
    cachedWriteTokens: maybeNumber(),
  }),
});

const commandInput = z.object({ command: z.union([z.string(), z.array(z.string())]) });

export function readUpdate(update: SessionUpdate, state: RunState): Update | undefined {
  switch (update.sessionUpdate) {
    case "agent_message_chunk": {
      const text = update.content.type === "text" ? update.content.text : "";
      return { text: state.text + text, activity: [{ kind: "text", text }] };
    }
    case "tool_call":
      return { text: "", activity: [callOf(update), ...endsOf(update)] };
    case "tool_call_update":
      return { activity: endsOf(update) };
    case "usage_update": {
      // The cost is the whole session's.
      const usd = update.cost?.currency === "USD" ? update.cost.amount : undefined;
      const before = state.before?.costUsd ?? 0;
      const costUsd = usd === undefined ? state.costUsd : usd - (usd < before ? 0 : before);
      return { contextTokens: update.used, contextSize: update.size, costUsd };
    }
    default:
      return undefined;
  }
}

export function endOfTurn({ stopReason }: PromptResponse): RunEnd {
  return STOPS[stopReason] ?? { ending: "failed", reason: `the agent stopped: ${stopReason}` };
}

/** Agents differ on whether their input includes the cached tokens, and agree on the total. */
export function tokensOfTurn(response: PromptResponse): Tokens | undefined {
  const usage = z.safeParse(turnUsage, response).data?.usage;
  if (!usage) return undefined;
  const { totalTokens, outputTokens, cachedReadTokens: read = 0, cachedWriteTokens: written = 0 } = usage;
  return tokensOf(Math.max(0, totalTokens - outputTokens - read - written), outputTokens, read, written);
}

/** The protocol has no field for a quota, so each agent says it in its own way, in `data`. */
export function endOfError({
  message,
  code,
  data,
}: {
  message: string;
  code: number;
  data?: unknown;
}): RunEnd {
  const httpStatus = code === AUTH_REQUIRED ? 401 : code >= 400 && code < 600 ? code : undefined;
  return endOf({ text: [message, data && JSON.stringify(data)].filter(Boolean).join(": "), httpStatus });
}

export function callOf(call: ToolCallUpdate): ToolCall {
  const command = call.kind === "execute" ? commandOf(call) : undefined;
  const path = call.locations?.[0]?.path ?? call.title;
  return toolCall(call.toolCallId, call.kind ?? "other", { command, path, rawInput: call.rawInput });
}

/** What a call would do, in the grant's terms. Nothing for a kind of call that no plan grants. */
export function actionOf(call: ToolCallUpdate): Action | undefined {
  const diffs = (call.content ?? []).flatMap((part) => (part.type === "diff" ? part.path : []));
  const paths = [...(call.locations ?? []).map(({ path }) => path), ...diffs];
  switch (call.kind) {
    case "read":
    case "search":
    case "think":
      return { kind: "read", paths };
    case "edit":
    case "delete":
    case "move":
      return { kind: "change", paths };
    case "execute": {
      const command = commandOf(call);
      return command ? { kind: "run", command } : undefined;
    }
    case "fetch":
      return { kind: "fetch" };
    default:
      return DWP_TOOL.test(call.name ?? call.title ?? "") ? { kind: "run", command: "dwp" } : undefined;
  }
}

/** Gemini CLI has the command only in the title, with remarks after it. */
function commandOf({ rawInput, title }: ToolCallUpdate): string | undefined {
  const command = z.safeParse(commandInput, rawInput).data?.command;
  if (Array.isArray(command)) return command.map(shellWord).join(" ");
  return command ?? title?.replace(/ \[(current working directory|in) [^\n;&|]*$/, "");
}

function endsOf({ toolCallId, status }: ToolCallUpdate): Activity[] {
  return status === "completed" || status === "failed" ? [toolEnd(toolCallId, status === "failed")] : [];
}
