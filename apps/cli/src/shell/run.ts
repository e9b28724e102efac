import type { Refusal } from "@dwp/wire";
import { splitCommand } from "@dwp/wire/internal";
import { CommanderError, Command as Parser } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { asksForJson, normalizeArgv, optionsBelow } from "./argv.ts";
import { type CatalogEntry, type Command, type CommandGroup, isGroup } from "./command.ts";
import { printFailure, printOutcome } from "./output.ts";
import { declareOverview } from "./overview.ts";
import { declare, type Invocation } from "./parser.ts";
import { createSession } from "./session.ts";
import { usageError } from "./usage.ts";

interface Target {
  readonly node: Command | CommandGroup;
  readonly path: readonly string[];
}

/** Runs one command line and gives its exit code. Only the named command's code is loaded. */
export async function runCli(catalog: readonly CatalogEntry[], argv: readonly string[]): Promise<number> {
  const { name, rest } = splitCommand(argv);
  const node = await catalog.find((entry) => entry.name === name)?.load();
  const words = name === undefined ? rest : [name, ...(node ? normalizeArgv(node, rest) : rest)];
  const target = node && descend(node, words);
  const jsonIsPayload = target !== undefined && optionsBelow(target.node).json?.value !== undefined;
  const format = asksForJson(target && !isGroup(target.node) ? words : argv, jsonIsPayload) ? "json" : "text";
  const group = node && isGroup(node) ? node : undefined;
  const helpStream = group?.usageOnStdout && format === "text" ? process.stdout : process.stderr;

  let invocation: Invocation | undefined;
  try {
    invocation = await parse(catalog, words, node, helpStream);
    if (!invocation) return 0;
    const outcome = await invocation.command.run(invocation.options, createSession(format), invocation.args);
    if (outcome) printOutcome(outcome, format);
    return outcome?.exitCode ?? 0;
  } catch (error) {
    return printFailure(error, format, {
      command: invocation?.command,
      group,
      plan: invocation?.options.plan,
    });
  }
}

/** Gives nothing when the line asked for help or the version, which commander has then printed. */
async function parse(
  catalog: readonly CatalogEntry[],
  words: readonly string[],
  node: Command | CommandGroup | undefined,
  helpStream: NodeJS.WriteStream,
): Promise<Invocation | undefined> {
  let invocation: Invocation | undefined;
  const program = new Parser("dwp")
    .description("Long plans for AI coding agents, where a task is done only when dwp ran its check.")
    .version(manifest.version)
    .enablePositionalOptions()
    .helpCommand(false)
    .exitOverride()
    .configureOutput({ outputError: () => {}, writeErr: (text) => helpStream.write(text) });
  if (node) {
    declare(program.command(words[0] as string), node, words.slice(1), (parsed) => {
      invocation = parsed;
    });
  } else {
    await declareOverview(program, catalog);
  }

  try {
    program.parse(words.length === 0 ? ["--help"] : words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageRefusal(error, node ? descend(node, words).path : []);
  }
  return invocation;
}

/** The command or group that the leading words name, and those words. */
function descend(node: Command | CommandGroup, words: readonly string[], depth = 1): Target {
  const verb = words[depth] ?? "";
  const below = isGroup(node) && Object.hasOwn(node.verbs, verb) ? node.verbs[verb] : undefined;
  return below ? descend(below, words, depth + 1) : { node, path: words.slice(0, depth) };
}

function usageRefusal({ code, message }: CommanderError, path: readonly string[]): Refusal {
  return usageError(
    code === "commander.help" ? "a verb is missing" : message.replace(/^error: /, "").replace("\n", " "),
    ["dwp", ...path, "--help"].join(" "),
  );
}
