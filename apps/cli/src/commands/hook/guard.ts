import { commandsRunBy, splitCommand } from "@dwp/wire/internal";
import { PERSONS_VERBS } from "../shared/agents.ts";
import type { Visit } from "./visit.ts";

/** The program, its script, or the package as `npx` takes it. */
const DWP = /(^|\/)(dwp(\.cjs)?|@dwp\/cli)(@[^/]*)?$/;

/** Denies the person's verbs for an agent CLI that has no rule for it. It stops a mistake, not a determined agent. */
export async function onGuard({ input }: Visit): Promise<string | undefined> {
  const line = (input.tool_input as { command?: unknown } | undefined)?.command;
  const verb = typeof line === "string" ? personsVerbIn(line) : undefined;
  return (
    verb &&
    JSON.stringify({
      decision: "block",
      reason: `dwp ${verb} records a person's authority. Ask the person to run it.`,
    })
  );
}

/** The first of the person's verbs that a shell line would run, however it is wrapped. */
export function personsVerbIn(line: string): string | undefined {
  return commandsRunBy(line).map(verbOf).find(Boolean);
}

function verbOf([program = "", ...args]: readonly string[]): string | undefined {
  if (!DWP.test(program)) return undefined;
  const { name, rest } = splitCommand(args);
  // After `--`, a `--help` belongs to another program, such as a command agent's.
  const own = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  if (own.includes("--help")) return undefined;
  // Flags may come between a group and its verb.
  return PERSONS_VERBS.find((verb) => verb === name || rest.some((word) => verb === `${name} ${word}`));
}
