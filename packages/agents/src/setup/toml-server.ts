import type { TomlServerFile } from "@dwp/pool/internal";
import { parse, stringify } from "smol-toml";
import type { Launcher } from "./launcher.ts";
import { MARK, type Piece, unmergeable, withLines } from "./piece.ts";

const OUR_TABLE = new RegExp(
  String.raw`(?:^\n)?^# ${MARK}.*\r?\n\[mcp_servers\.dwp\]\r?\n(?:^[^[\s#].*(?:\r?\n)?)*`,
  "m",
);

export function tomlServer({ path, extras }: TomlServerFile, [command, ...args]: Launcher): Piece {
  const server = { command, args: [...args, "mcp"], ...extras };
  const table = `# ${MARK}; dwp init --remove takes it out.\n${stringify({ mcp_servers: { dwp: server } }).trim()}\n`;
  const remove = (text: string): string => text.replace(OUR_TABLE, "");
  const isTheirs = (text: string): boolean => !OUR_TABLE.test(text) && serverIn(path, text) !== undefined;
  return {
    path,
    holds: "MCP server",
    add(text): string {
      const present = serverIn(path, text);
      const isCurrent = String([present?.command, present?.args]) === String([command, server.args]);
      if (isCurrent || isTheirs(text)) return text;
      const rest = remove(text);
      const added = withLines(rest, rest === "" ? table : `\n${table}`);
      serverIn(path, added, "sets mcp_servers in a way that a table cannot be added to");
      return added;
    },
    remove,
    remarks: (text) =>
      isTheirs(text) ? [`${path} has a dwp server of your own, which was left as it is.`] : [],
  };
}

function serverIn(
  path: string,
  text: string,
  problem = "is not valid TOML",
): Record<string, unknown> | undefined {
  try {
    return (parse(text) as { mcp_servers?: { dwp?: Record<string, unknown> } }).mcp_servers?.dwp;
  } catch (error) {
    const { message, line } = error as Error & { line: number };
    throw unmergeable(
      path,
      `${problem} (line ${line}: ${message.split("\n")[0]?.replace(/^Invalid TOML document: /, "")})`,
    );
  }
}
