import type { AgentCli } from "../descriptor/agent-cli.ts";
import { tailOf } from "../descriptor/lenient.ts";
import type { RunEnd, RunState } from "../descriptor/output.ts";

/** `EX_TEMPFAIL` in sysexits.h. */
const USAGE_LIMIT_EXIT = 75;
const KEPT_CHARACTERS = 32_768;

/** Any program: what it prints is its message, and only its exit code says how it ended. */
export const command: AgentCli = {
  launch: { program: "", flags: () => [] },
  output: {
    read(line, state): Partial<RunState> {
      const text = `${state.text}${line}\n`;
      // Cutting copies the text, which is too slow to do for every line.
      return { text: text.length > 2 * KEPT_CHARACTERS ? tailOf(text, KEPT_CHARACTERS) : text };
    },
    exit(exitCode, reason): RunEnd | undefined {
      if (exitCode === 0) return { status: "finished" };
      return exitCode === USAGE_LIMIT_EXIT ? { status: "usage_limit", reason } : undefined;
    },
  },
  login: {
    folder: null,
    advice: "check the account's command",
    isExclusive: false,
    shellMarker: null,
    isInAgentkit: false,
  },
  storedQuota: null,
  setup: null,
};
