import type { Instant } from "@dwp/wire";
import type { Price } from "../account/account.ts";
import type { Activity } from "./activity.ts";
import type { RunEnd } from "./ending.ts";
import type { QuotaWindow } from "./quota.ts";
import { addTokens, type Tokens, tokensBeyond, type Usage } from "./usage.ts";

/** What a run has told us so far. A figure that the CLI did not report stays missing. */
export interface AgentProgress extends Usage {
  /** The agent's last message. */
  readonly text: string;
  readonly windows: readonly QuotaWindow[];
  /** The vendor warned that a limit is near. */
  readonly limitWarning?: boolean | undefined;
  /** The share of the model's context in use, where the CLI tells its size. */
  readonly contextPct?: number | undefined;
}

export interface RunState extends Omit<AgentProgress, "contextPct"> {
  readonly end?: RunEnd | undefined;
  /** An error that the CLI has gone on from, and that no reply has followed. */
  readonly trouble?: RunEnd | undefined;
  readonly conversation?: string | undefined;
  /** What the conversation had used before this run. Some CLIs count from its beginning. */
  readonly before?: Usage | undefined;
  /** By id: the replies that `tokens` has counted. */
  readonly replies?: Readonly<Record<string, Tokens>> | undefined;
  /** A count for the whole turn, for want of one for each reply. */
  readonly turnTokens?: Tokens | undefined;
  readonly model?: string | undefined;
  /** The reset of a quota that has refused a request, and the model if the quota is only that model's. */
  readonly rejectedUntil?: Instant | undefined;
  readonly rejectedModel?: string | undefined;
  readonly contextTokens?: number | undefined;
  readonly contextSize?: number | undefined;
  /** The model's last reply called a tool, so another must follow. */
  readonly owesReply?: boolean | undefined;
  /** For a CLI that tells of a tool call only once it has ended: one may be running. */
  readonly mayBeInTool?: boolean | undefined;
}

/** What one line changes, and what the agent did in it. */
export interface Update extends Partial<RunState> {
  readonly activity?: readonly Activity[];
}

/** Unknown events and fields change nothing. */
export type LineReader = (line: string, state: RunState) => Update | undefined;

/** What one CLI's output and exit code mean. Pure. */
export interface OutputFormat {
  readonly read: LineReader;
  readonly readStderr?: LineReader;
  /** Lines that are kept out of the log. Those that carry a few letters each could spell out a secret. */
  readonly chatter?: RegExp;
  /** For a CLI whose exit says more than its events. */
  exit?(exitCode: number, reason: string, state: RunState): RunEnd | undefined;
  /** It counts tokens, but never says what they cost. */
  readonly lacksCost?: true;
  /** For a CLI that tells its cost only at the end: the price to go by until then. */
  listPrice?(model: string): Price;
}

/** A file of lines that the CLI appends to as it works. */
export interface Transcript {
  find(loginFolder: string, conversation: string): string | undefined;
  readonly read: LineReader;
}

/** Counts a reply once, though it may be reported several times as it grows. */
export function withReply(state: RunState, id: string, used: Tokens): Update {
  const known = state.replies?.[id];
  const more = tokensBeyond(used, known);
  return {
    tokens: addTokens(state.tokens, more),
    replies: { ...state.replies, [id]: addTokens(known, more) },
  };
}
