/* Turns the set-up files that an agent CLI's descriptor lists into edits. */
import type { DenyRulesFile, JsonSetupEntry, SetupFile } from "@dwp/pool/internal";
import { PERSONS_VERBS } from "../rules/persons-verbs.ts";
import { setupOf } from "./agent-names.ts";
import { EACH, jsonSettings, type Setting } from "./json-settings.ts";
import { ANY_LAUNCHER, commandLine, type Launcher, PLAIN } from "./launcher.ts";
import { MARK, type Piece, wholeFile } from "./piece.ts";
import { skill } from "./skill.ts";
import { tomlServer } from "./toml-server.ts";

/** The first holds the agent's hooks, and so shows whether it is set up. */
export function piecesOfAgent(agent: string, launcher: Launcher): [Piece, ...Piece[]] {
  const [first, ...others] = setupOf(agent).files;
  return [pieceOf(first, agent, launcher), ...others.map((file) => pieceOf(file, agent, launcher))];
}

function pieceOf(file: SetupFile, agent: string, launcher: Launcher): Piece {
  switch (file.kind) {
    case "json":
    case "jsonc": {
      const settings = file.entries.flatMap((entry) => settingsOf(entry, agent, launcher));
      return jsonSettings({ path: file.path, holds: file.holds, mode: file.kind }, settings);
    }
    case "toml_mcp_server":
      return tomlServer(file, launcher);
    case "deny_rules":
      return denyRules(file, launcher);
    case "skill":
      return skill(file.folder, launcher);
  }
}

function settingsOf(entry: JsonSetupEntry, agent: string, launcher: Launcher): Setting | Setting[] {
  switch (entry.kind) {
    case "hooks":
      return entry.hooks.map(({ event, verb, matcher }) => ({
        keys: ["hooks", event, EACH, "hooks", EACH],
        values: [
          {
            type: "command",
            command: commandLine(launcher, "hook", verb, "--agent", agent),
            timeout: entry.timeout,
          },
        ],
        beside: matcher === undefined ? undefined : { matcher },
        ours: new RegExp(`^${ANY_LAUNCHER} hook ${verb} --agent ${agent}$`),
      }));
    case "status_line":
      return {
        keys: ["statusLine"],
        values: [{ type: "command", command: commandLine(launcher, "hook", "status-line", "--keep-own") }],
        ours: new RegExp(`^${ANY_LAUNCHER} hook status-line --keep-own$`),
        ifTaken: `Your status line was kept. To record capacity, have it pipe its input to: ${commandLine(launcher, "hook", "status-line")}`,
      };
    case "mcp_server":
      return {
        keys: ["mcpServers", "dwp"],
        values: [{ command: launcher[0], args: [...launcher.slice(1), "mcp"], ...entry.extras }],
        ours: new RegExp(`^${ANY_LAUNCHER} mcp$`),
        ifTaken: "An MCP server of your own is named dwp, and was left as it is.",
      };
    case "deny_rules":
      return {
        keys: [...entry.path, EACH],
        values: deniedCommands(launcher).map((words) => `${entry.before}${commandLine(words)}${entry.after}`),
        ours: new RegExp(
          `^${literally(entry.before)}${ANY_LAUNCHER} (${PERSONS_VERBS.join("|")})${literally(entry.after)}$`,
        ),
      };
  }
}

function denyRules({ path, rule }: DenyRulesFile, launcher: Launcher): Piece {
  const lines = [
    `# ${MARK}, which may replace this file.`,
    ...deniedCommands(launcher).map((words) => rule(words)),
  ];
  return wholeFile(path, "deny rules", `${lines.join("\n")}\n`);
}

/** Each of the person's verbs, after plain `dwp` and after this installation's own launcher. */
function deniedCommands(launcher: Launcher): Launcher[] {
  const spellings = launcher[0] === "dwp" ? [launcher] : [PLAIN, launcher];
  return spellings.flatMap((words) => PERSONS_VERBS.map((verb): Launcher => [...words, ...verb.split(" ")]));
}

const literally = (text: string): string => text.replace(/[^\w ]/g, "\\$&");
