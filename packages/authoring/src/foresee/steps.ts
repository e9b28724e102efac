import { posix } from "node:path";
import { simpleCommands } from "@dwp/wire/shell";
import type { PlanCommand } from "../compile/commands.ts";

/** One simple command of a plan's command. */
export interface Step {
  readonly program: string;
  readonly args: readonly string[];
  /** Where it runs, after each `cd` before it. */
  readonly folder: string;
}

const BEFORE_THE_PROGRAM = /^([!{]|if|then|elif|else|while|until|do|time|exec|env|\w+=.*)$/s;
/** From here on, what a name means depends on the shell's state, or the text is no longer a command. */
const BEYOND_READING = /<<|\$\(|`|\(\)|\(\(|\[\[|(^|[\s;&|])(case|function) /;

/** The steps that can be read without running anything. */
export function stepsOf({ text, folder: start }: PlanCommand): Step[] {
  const script = text.replace(/(^|\s)#.*/g, "");
  const end = script.search(BEYOND_READING);
  const readable = end < 0 ? script : script.slice(0, end).replace(/[^;&|\n]*$/, "");
  let folder = start;
  return simpleCommands(readable).flatMap((words): Step[] => {
    const first = words.findIndex((word) => !BEFORE_THE_PROGRAM.test(word));
    const [program, ...args] = first < 0 ? [] : words.slice(first);
    if (program === undefined) return [];
    const step = { program, args, folder };
    const [target = "~"] = args;
    if (program === "cd") folder = posix.isAbsolute(target) ? target : posix.join(folder, target);
    return [step];
  });
}
