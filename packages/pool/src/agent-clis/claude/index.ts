import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { plainCommands } from "../../descriptor/launch.ts";
import { HOOK_TIMEOUT_SECONDS } from "../../descriptor/setup.ts";
import { output } from "./output.ts";

export const claude: AgentCli = {
  launch: {
    program: "claude",
    flags(request): string[] {
      const headless = ["-p", "--output-format", "stream-json", "--verbose"];
      // Plan mode would still offer the shell.
      if (request.readOnly)
        return [
          ...headless,
          "--permission-mode",
          "dontAsk",
          "--tools",
          "Read,Grep,Glob",
          "--strict-mcp-config",
        ];
      return [
        ...headless,
        ...["--permission-mode", "acceptEdits"],
        ...plainCommands(request).flatMap((name) => ["--allowedTools", `Bash(${name} *)`]),
        ...(request.extraDirs ?? []).flatMap((dir) => ["--add-dir", dir]),
      ];
    },
  },
  output,
  login: {
    folder: { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" },
    advice: "run claude and log in",
    isExclusive: false,
    shellMarker: "CLAUDECODE",
    isInAgentkit: true,
  },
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
