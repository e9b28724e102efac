import { flatScripts, HERE_STRING, REDIRECTION } from "./nesting.ts";
import { simpleCommands } from "./words.ts";
import { WRAPPERS, type Wrapper } from "./wrappers.ts";

/** Shell syntax that may stand before a program's name. */
const KEYWORD_OR_VARIABLE = /^([!{]|if|then|elif|else|do|while|until|coproc|\w+\+?=.*)$/s;
const SHELL = /^(ba|da|a|k|z|fi)?sh$/;
const SHELL_VALUE_FLAG = /^([-+][A-Za-z]*[oO]|--rcfile|--init-file)$/;
/** Wrappers and shells nested deeper than this are not followed, so that no input can overflow the stack. */
const MAX_DEPTH = 32;

interface Command {
  readonly words: readonly string[];
  /** What it reads on stdin, where the line itself says. */
  readonly input: string | undefined;
}

/**
 * Every command that a shell line would run, each from its program's name on: those of lists, subshells and
 * substitutions, and those that a wrapper such as `timeout` or another shell is given. Variables are not expanded
 * and script files are not opened.
 */
export function commandsRunBy(line: string): (readonly string[])[] {
  return commandsOfScript(line, 0);
}

/** The simple commands that stand in a line itself, each with the variables that are set before its program. */
export function commandsTypedIn(line: string): { variables: string[]; words: string[] }[] {
  return flatScripts(line)
    .flatMap(simpleCommands)
    .flatMap((typed) => {
      const { words } = withoutRedirections(typed);
      const start = words.findIndex((word) => !KEYWORD_OR_VARIABLE.test(word));
      if (start < 0) return [];
      return {
        variables: words.slice(0, start).filter((word) => word.includes("=")),
        words: words.slice(start),
      };
    });
}

function commandsOfScript(script: string, depth: number): (readonly string[])[] {
  return flatScripts(script).flatMap((flat) =>
    simpleCommands(flat)
      .map(withoutRedirections)
      .flatMap(({ words, input }, index, all) =>
        withLaunched({ words, input: input ?? outputOf(all[index - 1]) }, depth),
      ),
  );
}

function withoutRedirections(typed: readonly string[]): Command {
  const isOperator = (word: string | undefined): boolean => word === REDIRECTION || word === HERE_STRING;
  return {
    words: typed.filter((word, index) => !isOperator(word) && !isOperator(typed[index - 1])),
    input: typed.find((_, index) => typed[index - 1] === HERE_STRING),
  };
}

/** What a command would pipe to the next one, as in `echo tsc | sh`. */
function outputOf(command: Command | undefined): string | undefined {
  const [program, ...args] = command?.words ?? [];
  if (program === "cat") return command?.input;
  if (program !== "echo" && program !== "printf") return undefined;
  return args
    .filter((word, index) => index > 0 || !/^[-%]/.test(word))
    .join(" ")
    .replaceAll("\\n", "\n");
}

/** The command itself, and all that it starts. */
function withLaunched({ words: typed, input }: Command, depth: number): (readonly string[])[] {
  const start = typed.findIndex((word) => !KEYWORD_OR_VARIABLE.test(word));
  if (start < 0 || depth > MAX_DEPTH) return [];
  const words = typed.slice(start);
  const launched = launchedBy({ words, input }).flatMap((inner) =>
    typeof inner === "string"
      ? commandsOfScript(inner, depth + 1)
      : withLaunched({ words: inner, input }, depth + 1),
  );
  return [words, ...launched];
}

/** What a command starts directly: a script as a string, another command as its words. */
function launchedBy({ words: [program = "", ...args], input }: Command): (string | readonly string[])[] {
  // A package runner takes a name with a version, such as `pnpm@9`.
  const name = program.slice(program.lastIndexOf("/") + 1).replace(/@.*/, "");
  if (SHELL.test(name)) return [scriptOfShell(args, input) ?? ""];
  if (name === "find") return actionsOfFind(args);
  const wrapper = WRAPPERS.get(name);
  return wrapper ? [afterOwnWords(wrapper, args)] : [];
}

/** With `-c` a shell runs its first operand. With no operand, or with `-s`, it runs its input. */
function scriptOfShell(args: readonly string[], input: string | undefined): string | undefined {
  const at = args.findIndex(
    (word, index) => !/^[-+]/.test(word) && !SHELL_VALUE_FLAG.test(args[index - 1] ?? ""),
  );
  if (at < 0) return input;
  const letters = args
    .slice(0, at)
    .filter((word) => /^-[A-Za-z]+$/.test(word))
    .join("");
  if (letters.includes("c")) return args[at];
  return letters.includes("s") ? input : undefined;
}

function actionsOfFind(args: readonly string[]): string[][] {
  const actions: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (word === ";" || word === "+") open = undefined;
    else if (open) open.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      open = [];
      actions.push(open);
    }
  }
  return actions;
}

function afterOwnWords(wrapper: Wrapper, args: readonly string[]): string | readonly string[] {
  let operands = wrapper.operands ?? 0;
  for (let at = 0; at < args.length; at += 1) {
    const word = args[at] ?? "";
    const [, flag = word, value] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    if (wrapper.scriptFlags?.test(flag)) return [value ?? [], args.slice(at + 1)].flat().join(" ");
    if (wrapper.valueFlags?.test(word)) at += 1;
    else if (word.startsWith("-") || wrapper.verbs?.test(word)) continue;
    else if (operands > 0) operands -= 1;
    else return wrapper.joinsWords ? args.slice(at).join(" ") : args.slice(at);
  }
  return [];
}
