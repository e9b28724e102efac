import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { type AgentRequest, plainCommands } from "../../descriptor/launch.ts";
import { output } from "./output.ts";

export const opencode: AgentCli = {
  launch: {
    program: "opencode",
    flags: ({ cwd }) => ["run", "--format", "json", "--dir", cwd],
    // OpenCode has no permission flags, allows everything by default, and its plan agent keeps the shell.
    env: (request) => ({ OPENCODE_PERMISSION: JSON.stringify(permissionsOf(request)) }),
  },
  output,
  login: {
    folder: { variable: "XDG_DATA_HOME", usual: ".local/share" },
    advice: "run opencode auth login",
    isExclusive: false,
    shellMarker: null,
    isInAgentkit: true,
  },
  storedQuota: null,
  setup: null,
};

/** The last rule that matches wins. */
function permissionsOf(request: AgentRequest): object {
  const only = (patterns: string[]): object =>
    Object.fromEntries([["*", "deny"], ...patterns.map((pattern) => [pattern, "allow"])]);
  if (request.readOnly) return { edit: "deny", bash: "deny", webfetch: "deny", external_directory: "deny" };
  return {
    edit: "allow",
    bash: only(plainCommands(request).map((name) => `${name} *`)),
    webfetch: "deny",
    external_directory: only((request.extraDirs ?? []).map((dir) => `${dir}/*`)),
  };
}
