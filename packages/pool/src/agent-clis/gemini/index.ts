import { join } from "node:path";
import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { HOOK_TIMEOUT_SECONDS, SHARED_SKILL, TOOL_TIMEOUT_SECONDS } from "../../descriptor/setup.ts";
import { launch } from "./launch.ts";
import { output, transcript } from "./output.ts";

export const gemini: AgentCli = {
  launch,
  output,
  transcript,
  login: {
    folder: { variable: "GEMINI_CLI_HOME", usual: "." },
    // The way to sign in that its settings name wins over any variable.
    file: null,
    keys: [],
    advice: "run gemini and choose a way to sign in",
    isExclusive: false,
    shellMarker: null,
    isInAgentkit: false,
  },
  needs: {
    hosts: ["generativelanguage", "cloudcode-pa", "aiplatform", "oauth2"].map(
      (name) => `${name}.googleapis.com`,
    ),
    folders: (login) => [join(login, ".gemini")],
  },
  storedQuota: null,
  setup: {
    toTrust: "Gemini CLI uses these once you trust the folder.",
    files: [
      {
        kind: "jsonc",
        path: ".gemini/settings.json",
        holds: "hooks, MCP server, deny rules",
        entries: [
          {
            kind: "hooks",
            timeout: HOOK_TIMEOUT_SECONDS * 1000,
            hooks: [
              { event: "SessionStart", verb: "start" },
              { event: "AfterAgent", verb: "stop" },
              // A project cannot deny one command: `tools.exclude` takes whole tools, and a project's policies are not read.
              { event: "BeforeTool", verb: "guard", matcher: "run_shell_command" },
            ],
          },
          { kind: "mcp_server", extras: { timeout: TOOL_TIMEOUT_SECONDS * 1000 } },
        ],
      },
      SHARED_SKILL,
    ],
  },
};
