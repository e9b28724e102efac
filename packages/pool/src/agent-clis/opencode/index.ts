import { join } from "node:path";
import { homeOf } from "../../account/environment.ts";
import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { type AgentRequest, flagFor } from "../../descriptor/launch.ts";
import { allowedCommands } from "../../permissions/commands.ts";
import { output } from "./output.ts";

export const opencode: AgentCli = {
  launch: {
    program: "opencode",
    protocol: "prompt",
    capFlag: null,
    start: (request) => ({
      flags: [
        // Only its log tells of a request that it is waiting to repeat.
        ...["run", "--format", "json", "--dir", request.cwd, "--print-logs", "--log-level", "ERROR"],
        ...flagFor("--model", request.model),
        ...flagFor("--session", request.conversation),
      ],
      // OpenCode has no permission flags, allows everything by default, and its plan agent keeps the shell.
      env: { OPENCODE_PERMISSION: JSON.stringify(permissionsOf(request)) },
    }),
  },
  output,
  transcript: null,
  login: {
    folder: { variable: "XDG_DATA_HOME", usual: ".local/share" },
    // A stored login wins over any variable.
    file: null,
    keys: [],
    advice: "run opencode auth login",
    isExclusive: false,
    shellMarker: null,
    isInAgentkit: true,
  },
  needs: {
    hosts: ["opencode.ai", "models.dev", "api.anthropic.com", "api.openai.com"],
    folders: (login, env) =>
      [
        login,
        env.XDG_CONFIG_HOME || join(homeOf(env), ".config"),
        env.XDG_CACHE_HOME || join(homeOf(env), ".cache"),
        env.XDG_STATE_HOME || join(homeOf(env), ".local/state"),
      ].map((dir) => join(dir, "opencode")),
  },
  storedQuota: null,
  setup: null,
};

/** The last rule that matches wins. What it would ask about, such as reading `.env.test`, would end a headless turn. */
function permissionsOf(request: AgentRequest): object {
  const only = (patterns: string[]): object =>
    Object.fromEntries([["*", "deny"], ...patterns.map((pattern) => [pattern, "allow"])]);
  if (request.readOnly)
    return { read: "allow", edit: "deny", bash: "deny", webfetch: "deny", external_directory: "deny" };
  return {
    read: "allow",
    edit: "allow",
    bash: only(allowedCommands(request).map((command) => `${command} *`)),
    webfetch: request.network ? "allow" : "deny",
    external_directory: only((request.extraDirs ?? []).map((dir) => `${dir}/*`)),
  };
}
