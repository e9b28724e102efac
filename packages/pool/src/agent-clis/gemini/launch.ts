import { join } from "node:path";
import { flagFor, type Launch, type LaunchRequest, type Start } from "../../descriptor/launch.ts";
import { allowedCommands } from "../../permissions/commands.ts";

/** Gemini CLI cuts an attached file at 2000 lines, and each line at 2000 characters. */
const MOST = 1900;

export const launch: Launch = {
  program: "gemini",
  protocol: "prompt",
  capFlag: null,
  start(request): Start {
    const { readOnly, extraDirs = [], scratch } = request;
    const [policy, folder] = [join(scratch, "policy.toml"), join(scratch, "brief")];
    const attached = attachmentsOf(request.brief, folder);
    const mentions = Object.keys(attached).map((path) => `@${path.replaceAll(/[^\w/.-]/g, "\\$&")}`);
    const dirs = [...(readOnly ? [] : extraDirs), ...(mentions.length > 0 ? [folder] : [])];
    // These count where policies of the whole system keep ours from being read.
    const plain = readOnly ? [] : allowedCommands(request).filter((command) => /^[\w./+ -]+$/.test(command));
    return {
      flags: [
        `--admin-policy=${policy}`,
        ...["--output-format", "stream-json", "--approval-mode", readOnly ? "default" : "auto_edit"],
        ...plain.map((command) => `--allowed-tools=run_shell_command(${command})`),
        ...dirs.map((dir) => `--include-directories=${dir}`),
        ...flagFor("--model", request.model),
        ...flagFor("--resume", request.conversation),
      ],
      files: { [policy]: policyOf(request), ...attached },
      input: mentions.length > 0 ? `Your brief is attached. Follow it.\n${mentions.join("\n")}\n` : undefined,
    };
  },
};

/** In a prompt, `@name` is rewritten and attaches the file of that name. In an attached file it stays as it is. */
function attachmentsOf(brief: string, folder: string): Record<string, string> {
  if (!brief.includes("@")) return {};
  const lines = brief.split("\n").flatMap((line) => line.match(new RegExp(`.{1,${MOST}}`, "gs")) ?? [""]);
  const parts = Array.from({ length: Math.ceil(lines.length / MOST) }, (_, index) => [
    join(folder, `brief-${String(index + 1).padStart(3, "0")}.md`),
    lines.slice(index * MOST, (index + 1) * MOST).join("\n"),
  ]);
  return Object.fromEntries(parts);
}

/** Plan mode is denied, because a headless agent that enters it and leaves it again is allowed everything. */
function policyOf(request: LaunchRequest): string {
  const planMode = ["enter_plan_mode", "exit_plan_mode"];
  if (request.readOnly)
    return rule("deny", { toolName: [...planMode, "write_file", "replace", "run_shell_command"] });
  const shell = { toolName: "run_shell_command", allowRedirection: true, allowCommandSubstitution: true };
  return [
    rule("deny", { toolName: planMode }),
    rule("allow", { ...shell, commandPrefix: allowedCommands(request) }),
    // A line that opens a construct of the shell matches no prefix. Each command in it is still judged by itself.
    rule("allow", { ...shell, commandRegex: "\\(|\\{ |! |for |if |while " }),
    rule("allow", { toolName: "*", mcpName: "dwp" }),
    ...(request.network ? [rule("allow", { toolName: "web_fetch" })] : []),
  ].join("\n");
}

function rule(decision: "allow" | "deny", fields: object): string {
  const all = Object.entries({ ...fields, decision, priority: decision === "deny" ? 999 : 1 });
  return `[[rule]]\n${all.map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`).join("")}`;
}
