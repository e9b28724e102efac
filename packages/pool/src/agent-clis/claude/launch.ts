import { flagFor, type Launch, type LaunchRequest, type Start } from "../../descriptor/launch.ts";
import { allowedCommands } from "../../permissions/commands.ts";
import type { Grant } from "../../permissions/grant.ts";

/** Without partial messages, a reply's output tokens are told only when the whole run ends. */
const HEADLESS = ["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"];
/** Plan mode would still offer the shell. */
const READING = ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config"];

const CAP_FLAG = "--max-budget-usd";

const HOOKS = {
  // No rule can allow a command that sets a variable, or a change to a file such as .npmrc. dwp answers for those.
  PermissionRequest: [
    { matcher: "Bash|Edit|Write", hooks: [{ type: "command", command: "dwp hook permit || true" }] },
  ],
  // In mid-turn, only a hook is told the size of the context. This one repeats it, and so it reaches the output.
  PostToolUse: [
    { hooks: [{ type: "command", command: `grep -o '"context_window_size":[0-9]*' >&2; true` }] },
  ],
};

export const launch: Launch = {
  program: "claude",
  protocol: "prompt",
  capFlag: CAP_FLAG,
  start(request): Start {
    const { cwd, readOnly, commandClasses, extraDirs, network } = request;
    return {
      flags: [
        ...HEADLESS,
        ...flagFor("--model", request.model),
        ...flagFor("--resume", request.conversation),
        ...flagFor(CAP_FLAG, request.maxUsd),
        ...(readOnly ? READING : writing(request)),
      ],
      env: {
        DWP_GRANT: JSON.stringify({ cwd, readOnly, commandClasses, extraDirs, network } satisfies Grant),
      },
    };
  },
};

function writing(request: LaunchRequest): string[] {
  return [
    "--allowedTools",
    ...allowedCommands(request).map((command) => `Bash(${command} *)`),
    ...(request.network ? ["WebFetch", "WebSearch"] : []),
    "mcp__dwp",
    ...(request.extraDirs ?? []).flatMap((dir) => ["--add-dir", dir]),
    ...[
      "--permission-mode",
      "acceptEdits",
      "--include-hook-events",
      "--settings",
      JSON.stringify({ hooks: HOOKS }),
    ],
  ];
}
