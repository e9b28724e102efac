import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { HOOK_TIMEOUT_SECONDS, SHARED_SKILL, TOOL_TIMEOUT_SECONDS } from "../../descriptor/setup.ts";
import { launch } from "./launch.ts";
import { output, transcript } from "./output.ts";
import { codexReading } from "./quota.ts";

/** Codex gives a server only the variables that are listed. Without these, a lane would be taken for the lead. */
const FORWARDED = [
  ...["PLAN", "TASK", "DEPTH", "PANE", "ROLE", "ACCOUNT", "PACKET", "STORE", "DIR"].map(
    (name) => `DWP_${name}`,
  ),
  ...["USER", "PASSWORD", "CACERT", "CERT", "KEY"].map((name) => `DWP_ETCD_${name}`),
  "HERDR_PANE_ID",
  "CODEX_HOME",
  "XDG_STATE_HOME",
];

export const codex: AgentCli = {
  launch,
  output,
  transcript,
  login: {
    folder: { variable: "CODEX_HOME", usual: ".codex" },
    file: "auth.json",
    keys: ["CODEX_API_KEY"],
    advice: "run codex login",
    // The standard allows one writer on a Codex login.
    isExclusive: true,
    shellMarker: "CODEX_THREAD_ID",
    isInAgentkit: true,
  },
  // Its own sandbox cannot start inside another, and only a bypass flag would turn it off.
  needs: null,
  storedQuota: codexReading,
  setup: {
    toTrust: "Codex uses these once you trust the project, and the hooks in /hooks.",
    files: [
      {
        kind: "json",
        path: ".codex/hooks.json",
        holds: "hooks",
        entries: [
          {
            kind: "hooks",
            timeout: HOOK_TIMEOUT_SECONDS,
            hooks: [
              { event: "SessionStart", verb: "start" },
              { event: "Stop", verb: "stop" },
              // Its deny rules apply only to commands that it finds simple, and a quoted path is enough to miss them.
              { event: "PreToolUse", verb: "guard", matcher: "Bash" },
            ],
          },
        ],
      },
      {
        kind: "toml_mcp_server",
        path: ".codex/config.toml",
        // Headless, Codex refuses a tool that it would have to ask about, as it would `done`.
        extras: {
          env_vars: FORWARDED,
          tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
          default_tools_approval_mode: "approve",
        },
      },
      {
        kind: "deny_rules",
        path: ".codex/rules/dwp.rules",
        rule: (words) =>
          `prefix_rule(pattern = ${JSON.stringify(words)}, decision = "forbidden", justification = "Ask the person to run it.")`,
      },
      SHARED_SKILL,
    ],
  },
};
