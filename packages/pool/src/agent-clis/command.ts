import { message } from "../descriptor/activity.ts";
import type { AgentCli } from "../descriptor/agent-cli.ts";
import type { RunEnd } from "../descriptor/ending.ts";
import { tailOf } from "../descriptor/lenient.ts";
import type { Update } from "../descriptor/output.ts";

/** `EX_TEMPFAIL` in sysexits.h. */
const USAGE_LIMIT_EXIT = 75;
const KEPT_CHARACTERS = 32_768;

/** Any program: what it prints is its message, and only its exit code says how it ended. */
export const command: AgentCli = {
  launch: {
    program: "",
    protocol: "prompt",
    capFlag: null,
    start: ({ model }) => ({ flags: [], env: { DWP_MODEL: model } }),
  },
  output: {
    read(line, state): Update {
      const text = `${state.text}${line}\n`;
      // Cutting copies the text, which is too slow to do for every line.
      return {
        text: text.length > 2 * KEPT_CHARACTERS ? tailOf(text, KEPT_CHARACTERS) : text,
        activity: message(line),
      };
    },
    readStderr: (line) => ({ activity: message(line) }),
    exit(exitCode, reason): RunEnd {
      if (exitCode === 0) return { ending: "finished" };
      return { ending: exitCode === USAGE_LIMIT_EXIT ? "limit" : "failed", reason };
    },
  },
  transcript: null,
  login: {
    folder: null,
    file: null,
    keys: [],
    advice: "check the account's command",
    isExclusive: false,
    shellMarker: null,
    isInAgentkit: false,
  },
  needs: { hosts: [], folders: () => [] },
  storedQuota: null,
  setup: null,
};
