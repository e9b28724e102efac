import { cut } from "@dwp/wire";
import type { Price } from "../account/account.ts";
import type { Screen } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import type { Activity, ToolCall } from "../descriptor/activity.ts";
import type { RunEnd } from "../descriptor/ending.ts";
import type { AgentProgress, LineReader, OutputFormat, RunState, Update } from "../descriptor/output.ts";
import { costAt, type Usage } from "../descriptor/usage.ts";
import { eachLine, type LineSink } from "./lines.ts";
import { type AgentReport, endOfExit, type RefusedCall, reportOf } from "./report.ts";

export interface OutputReader {
  state(): RunState;
  progress(): AgentProgress;
  /** A tool call is, or may be, under way. */
  isInTool(): boolean;
  /** Each takes the next piece of its stream, cut anywhere. */
  push(chunk: Uint8Array): AgentProgress;
  pushStderr(chunk: Uint8Array): void;
  /** Takes what was learnt in another way. */
  report(change: (state: RunState) => Update | undefined): void;
  /** `imposed` stands in for the exit code of a run that dwp stopped itself. */
  end(exitCode: number, stderr: string, imposed?: RunEnd): AgentReport;
}

interface ReaderOptions {
  readonly price?: Price | undefined;
  readonly before?: Usage | undefined;
  readonly onActivity?: ((activity: Activity) => void) | undefined;
}

const MOST_REFUSALS = 10;

/** Follows an agent CLI's output. Only its error events and exit code can mean a limit, never the agent's words. */
export function outputReader(
  kind: string,
  screen: Screen,
  { price, before, onActivity }: ReaderOptions = {},
): OutputReader {
  const { output, login } = agentCliOf(kind);
  let state: RunState = { text: "", windows: [], before };
  let progress = progressOf(state, output, price);
  const open = new Map<string, ToolCall>();
  const refused = new Map<string, RefusedCall>();

  /** CLIs may tell of a call's start, or of its end, more than once. */
  function note(activity: Activity): void {
    if (activity.kind === "tool") {
      if (open.has(activity.id) || refused.has(activity.id)) return;
      open.set(activity.id, activity);
    } else if (activity.kind === "tool_end") {
      const call = open.get(activity.id);
      if (!call) return;
      open.delete(call.id);
      if (activity.outcome === "refused")
        refused.set(call.id, {
          tool: call.tool,
          subject: cut(screen(call.subject), 300),
          isCommand: call.isCommand,
        });
    }
    onActivity?.(activity);
  }

  function report(change: (state: RunState) => Update | undefined): void {
    const update = change(state);
    if (!update) return;
    const { activity = [], ...changed } = update;
    const earlier = progress;
    state = { ...state, ...changed };
    progress = progressOf(state, output, price);
    activity.forEach(note);
    const { tokens, costUsd, contextPct } = progress;
    if (
      tokens?.total !== earlier.tokens?.total ||
      costUsd !== earlier.costUsd ||
      contextPct !== earlier.contextPct
    )
      note({ kind: "usage", tokens, costUsd, contextPct });
  }

  const linesFor = (read: LineReader | undefined): LineSink =>
    eachLine((line) => report((known) => read?.(line, known)));
  const [stdout, stderr] = [linesFor(output.read), linesFor(output.readStderr)];
  return {
    state: () => state,
    progress: () => progress,
    isInTool: () => open.size > 0 || state.mayBeInTool === true,
    push(chunk): AgentProgress {
      stdout.push(chunk);
      return progress;
    },
    pushStderr: stderr.push,
    report,
    end(exitCode, lastWords, imposed): AgentReport {
      stdout.end();
      const end = imposed ?? endOfExit(output, state, exitCode, screen(lastWords));
      const distinct = [...new Map([...refused.values()].map((call) => [call.subject, call])).values()];
      return {
        ...reportOf(state, progress, end, login.advice, screen),
        refused: distinct.length > 0 ? distinct.slice(0, MOST_REFUSALS) : undefined,
      };
    },
  };
}

function progressOf(state: RunState, output: OutputFormat, price: Price | undefined): AgentProgress {
  const { text, windows, limitWarning, contextTokens, contextSize, tokens = state.turnTokens } = state;
  const rate = price ?? (state.costUsd === undefined ? output.listPrice?.(state.model ?? "") : undefined);
  return {
    text,
    windows,
    limitWarning,
    tokens,
    costUsd: state.costUsd || (rate && tokens ? costAt(rate, tokens) : state.costUsd),
    contextPct: contextSize && contextTokens ? Math.round((100 * contextTokens) / contextSize) : undefined,
  };
}
