import { splitCommand } from "@dwp/wire/internal";
import { commandsRunBy } from "@dwp/wire/shell";

/** The commands that record a person's authority, which an agent's shell is denied. */
export const PERSONS_VERBS: readonly string[] = [
  "approve",
  "adopt",
  "answer",
  "land",
  "tell",
  "stop",
  "redo",
  "ui",
  "config install",
  "plans close",
  "plans clean",
  "pool add",
  "pool remove",
  "ledger materialize",
  "ledger amend",
  "ledger signoff",
];

/** The program, its script, or the package as `npx` takes it. */
const DWP = /(^|\/)(dwp(\.cjs)?|@dwp\/cli)(@[^/]*)?$/;

/** The first of the person's verbs that a shell line would run, however it is wrapped. */
export function personsVerbIn(line: string): string | undefined {
  return verbIn(line, PERSONS_VERBS);
}

export function verbIn(line: string, verbs: readonly string[]): string | undefined {
  return commandsRunBy(line)
    .map((words) => verbOf(words, verbs))
    .find(Boolean);
}

function verbOf([program = "", ...args]: readonly string[], verbs: readonly string[]): string | undefined {
  if (!DWP.test(program)) return undefined;
  const { name, rest } = splitCommand(args);
  // After `--`, a `--help` belongs to another program, such as a command agent's.
  const own = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  if (own.includes("--help")) return undefined;
  // Flags may come between a group and its verb.
  return verbs.find((verb) => verb === name || rest.some((word) => verb === `${name} ${word}`));
}
