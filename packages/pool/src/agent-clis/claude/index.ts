import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { HOOK_TIMEOUT_SECONDS } from "../../descriptor/setup.ts";
import { launch } from "./launch.ts";
import { output, transcript } from "./output.ts";

export const claude: AgentCli = {
  launch,
  output,
  transcript,
  login: {
    folder: { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" },
    file: ".credentials.json",
    keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
    advice: "run claude and log in",
    isExclusive: false,
    shellMarker: "CLAUDECODE",
    isInAgentkit: true,
  },
  needs: { hosts: ["api.anthropic.com", "claude.ai", "platform.claude.com"], folders: (login) => [login] },
  storedQuota: null,
  setup: {
    toTrust: "Claude Code will ask once whether to use the dwp server.",
    files: [
      {
        kind: "json",
        path: ".claude/settings.json",
        holds: "hooks, status line, deny rules",
        entries: [
          {
            kind: "hooks",
            timeout: HOOK_TIMEOUT_SECONDS,
            hooks: [
              { event: "SessionStart", verb: "start" },
              { event: "Stop", verb: "stop" },
              { event: "StopFailure", verb: "failure" },
              // Under -p it exits without waiting for StopFailure.
              { event: "SessionEnd", verb: "failure" },
            ],
          },
          { kind: "status_line" },
          { kind: "deny_rules", path: ["permissions", "deny"], before: "Bash(", after: " *)" },
        ],
      },
      { kind: "json", path: ".mcp.json", holds: "MCP server", entries: [{ kind: "mcp_server" }] },
      { kind: "skill", folder: ".claude/skills" },
    ],
  },
};
