/* The commands that a writing agent may run, each given by its first words. */
import { commandsRunBy, commandsTypedIn } from "@dwp/wire/shell";
import type { AgentRequest } from "../descriptor/launch.ts";

/** What any writer may run in its workspace, whatever the plan. */
export const EVERYDAY: Readonly<Record<"reading" | "changing" | "git", readonly string[]>> = {
  reading: [
    ..."ls cat head tail wc grep rg find tree sort uniq cut tr diff cmp file stat du".split(" "),
    ..."pwd cd echo printf test [ true false which basename dirname sleep".split(" "),
  ],
  changing: "mkdir touch cp mv rm rmdir chmod sed tee".split(" "),
  git: "status diff log show blame grep ls-files rev-parse".split(" ").map((verb) => `git ${verb}`),
};

/** What agents put before a command to keep it from prompting. */
const UNATTENDED = ["CI=1", "CI=true"];
/** What follows these is a program. What follows a package runner may as well be the name of a script. */
const LAUNCHER = /^(.*\/)?((ba|da|z)?sh|env|exec|command|time|timeout|nice|nohup|xargs|find)$/;
/** They open or close a construct of the shell, and run nothing. */
const SYNTAX = /^(for|done|fi|case|esac|\})$/;

/** What these shell lines need, to run as they are written: each program, also with the variables that are set for it. */
export function commandsNeededBy(lines: readonly string[]): string[] {
  const needed = lines.flatMap((line) => {
    const asWritten = commandsTypedIn(line)
      .filter(({ variables }) => variables.length > 0)
      .map(({ variables, words }) =>
        [...variables.map((one) => spellingIn(line, one)), headOf(words)].join(" "),
      );
    return [...commandsIn(line).map(headOf), ...asWritten];
  });
  return [...new Set(needed)].filter((command) => !isEveryday(command.split(" ")));
}

/** Each command of a line, from its program on. */
export function commandsIn(line: string): (readonly string[])[] {
  const typed = commandsTypedIn(line).map(({ words }) => words);
  const all = typed.some(([program = ""]) => LAUNCHER.test(program)) ? commandsRunBy(line) : typed;
  return all.filter(([program = ""]) => !SYNTAX.test(program));
}

export const startsWith = (command: readonly string[], head: string): boolean =>
  `${command.join(" ")} `.startsWith(`${head} `);

export function isEveryday(command: readonly string[]): boolean {
  return Object.values(EVERYDAY).some((heads) => heads.some((head) => startsWith(command, head)));
}

/** The whole list, for a CLI's own rules. A command that could be read as a pattern there is left out. */
export function allowedCommands({ commandClasses = [] }: AgentRequest): string[] {
  const own = commandClasses.filter((command) => /^[^*?()\\\n]+$/.test(command) && command.trim() !== "");
  const unattended = own.flatMap((command) =>
    command.includes("=") ? [] : UNATTENDED.map((set) => `${set} ${command}`),
  );
  return [...new Set([...own, ...unattended, ...Object.values(EVERYDAY).flat()])];
}

/** A check that runs `git describe` does not allow `git push`. */
function headOf([program = "", verb = ""]: readonly string[]): string {
  return program === "git" && verb ? `git ${verb}` : program;
}

function spellingIn(line: string, variable: string): string {
  const quoted = ['"', "'"].map((quote) => variable.replace(/=(.*)/s, `=${quote}$1${quote}`));
  return quoted.find((spelling) => line.includes(spelling)) ?? variable;
}
