import { join } from "node:path";
import { stateDir } from "../../account/environment.ts";
import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { type AgentRequest, plainCommands, type SettingsFile } from "../../descriptor/launch.ts";
import { HOOK_TIMEOUT_SECONDS, SHARED_SKILL, TOOL_TIMEOUT_SECONDS } from "../../descriptor/setup.ts";
import { output } from "./output.ts";

export const gemini: AgentCli = {
  launch: {
    program: "gemini",
    flags(request): string[] {
      const headless = [
        `--admin-policy=${policyFile(request).path}`,
        "--output-format",
        "stream-json",
        "--approval-mode",
      ];
      if (request.readOnly) return [...headless, "default"];
      return [
        ...headless,
        "auto_edit",
        ...plainCommands(request).map((name) => `--allowed-tools=run_shell_command(${name})`),
        ...(request.extraDirs ?? []).map((dir) => `--include-directories=${dir}`),
      ];
    },
    file: policyFile,
  },
  output,
  login: {
    folder: { variable: "GEMINI_CLI_HOME", usual: "." },
    advice: "run gemini and choose a way to sign in",
    isExclusive: false,
    shellMarker: null,
    isInAgentkit: false,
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

/** Plan mode is denied, because a headless agent that enters it and leaves it again is allowed everything. */
function policyFile({ env, readOnly }: AgentRequest): SettingsFile {
  const denied = [
    "enter_plan_mode",
    "exit_plan_mode",
    ...(readOnly ? ["write_file", "replace", "run_shell_command"] : []),
  ];
  return {
    path: join(stateDir(env), readOnly ? "gemini-read.toml" : "gemini-write.toml"),
    content: `[[rule]]\ntoolName = ${JSON.stringify(denied)}\ndecision = "deny"\npriority = 999\n`,
  };
}
