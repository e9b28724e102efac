export interface ShellToken {
  /** A word with its quotes removed, or an operator such as `&&`. */
  readonly text: string;
  readonly isOperator: boolean;
}

const TOKEN = /(?<operator>&&|\|\||[;&|()\n])|(?:[<>]&|\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s;&|()])+/gs;
const QUOTED = /\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"/gs;

/** Splits a command as a POSIX shell does, without expanding anything. */
export function shellTokens(command: string): ShellToken[] {
  return [...command.replaceAll("\\\n", "").trim().matchAll(TOKEN)].map((match) => ({
    text: match[0].replace(QUOTED, unquote),
    isOperator: match.groups?.operator !== undefined,
  }));
}

/** The words of each simple command in a list or pipeline. */
export function simpleCommands(command: string): string[][] {
  const commands: string[][] = [[]];
  for (const { text, isOperator } of shellTokens(command)) {
    if (isOperator) commands.push([]);
    else commands.at(-1)?.push(text);
  }
  return commands.filter((words) => words.length > 0);
}

/** One word of a POSIX shell command, quoted only if it has to be. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function unquote(_match: string, escaped?: string, single?: string, double = ""): string {
  return escaped ?? single ?? double.replace(/\\([\\"$`])/g, "$1");
}
