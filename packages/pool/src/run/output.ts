import { cut, type Instant, type LinePiece, LineSplitter } from "@dwp/wire";
import type { Screen } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import { lastLine } from "../descriptor/lenient.ts";
import type { AgentProgress, AgentStatus, OutputFormat, RunEnd, RunState } from "../descriptor/output.ts";

export interface AgentReport extends AgentProgress {
  readonly status: AgentStatus;
  /** Why the agent did not finish. */
  readonly reason?: string | undefined;
  /** When a usage limit ends, where that is known. */
  readonly resetsAt?: Instant | undefined;
}

export interface OutputReader {
  /** Takes the next piece of stdout, cut anywhere. */
  push(chunk: Uint8Array): AgentProgress;
  end(exitCode: number, stderr: string): AgentReport;
}

/** No event that we read is this long, and output with no line break must not fill the memory. */
const LONGEST_LINE = 16 * 1024 * 1024;

/** Follows an agent CLI's output. Only its error events and exit code can mean a limit, never the agent's words. */
export function outputReader(kind: string, screen: Screen): OutputReader {
  const { output, login } = agentCliOf(kind);
  const splitter = new LineSplitter(LONGEST_LINE);
  let state: RunState = { text: "", windows: [] };
  const read = (pieces: Iterable<LinePiece>): RunState => {
    for (const { bytes } of pieces) state = { ...state, ...output.read(bytes.toString(), state) };
    return state;
  };
  return {
    push: (chunk) => read(splitter.push(chunk)),
    end(exitCode, stderr): AgentReport {
      read(splitter.end());
      return reportOf(login.advice, state, endOfRun(output, state.ending, exitCode, screen(stderr)), screen);
    },
  };
}

/** A run has finished only if its events and its exit code both say so. */
function endOfRun(output: OutputFormat, seen: RunEnd | undefined, exitCode: number, stderr: string): RunEnd {
  const how =
    exitCode < 0
      ? `was ended by signal ${-exitCode}`
      : `exited ${exitCode}${exitCode ? "" : " with no result"}`;
  const reason = seen?.reason ?? [`the agent ${how}`, lastLine(stderr)].filter(Boolean).join(": ");
  const stands = seen !== undefined && (seen.status !== "finished" || exitCode === 0);
  return output.exit?.(exitCode, reason) ?? (stands ? seen : { status: "failed", reason });
}

function reportOf(
  loginAdvice: string,
  state: RunState,
  { status, reason, remedy }: RunEnd,
  screen: Screen,
): AgentReport {
  const { ending: _ending, contextTokens: _contextTokens, rejectedUntil, ...progress } = state;
  // A vendor's error may quote the key that it rejected. It is screened first, or the cut could leave half of it.
  const brief = reason && cut(screen(reason).replaceAll(/\s+/g, " "), 300).replace(/\.$/, "");
  return {
    ...progress,
    text: progress.text.trim(),
    status,
    reason: status === "unavailable" ? `${brief}; ${remedy ?? loginAdvice}` : brief,
    resetsAt: status === "usage_limit" ? rejectedUntil : undefined,
  };
}
