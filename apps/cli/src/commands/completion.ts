import { resolve } from "node:path";
import type { Complete, RootCommand } from "@bomb.sh/tab";
import { isDirectory, listDir } from "@dwp/io";
import { listPlans, openPlan, plansDirOf } from "@dwp/ledger";
import { printable, unlessRefused } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import {
  type CatalogEntry,
  type Command,
  type CommandGroup,
  defineCommand,
  isGroup,
  type OptionSpec,
  type OptionSpecs,
  type Session,
} from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { planRef } from "./shared/plan.ts";

/** Completes a value of the kind that help names, such as `TASK` or `<file>`. */
type Offer = (kind: string, complete: Complete) => void;
type Candidate = [value: string, description: string];

const SHELLS = ["bash", "zsh", "fish", "powershell"];
const FORMAT: OptionSpec = { value: "FORMAT", choices: ["text", "json"], help: "how to print the result" };

export function completionFor(catalog: readonly CatalogEntry[]): Command {
  return defineCommand({
    summary: "Print a shell's completion script: source <(dwp completion bash)",
    args: { "[shell...]": SHELLS.join(", ") },
    async run(_options, session, words) {
      const { RootCommand } = await import("@bomb.sh/tab");
      const root = new RootCommand();
      // The script calls back as `dwp completion complete -- WORDS`.
      if (process.argv.includes("--")) await answer(root, catalog, words.slice(1), session);
      else root.setup("dwp", "dwp completion", shellOf(words));
      return undefined;
    },
  });
}

function shellOf([shell = ""]: readonly string[]): string {
  if (SHELLS.includes(shell)) return shell;
  throw usageError(`Name a shell: ${SHELLS.join(", ")}.`, "source <(dwp completion bash)");
}

async function answer(
  root: RootCommand,
  catalog: readonly CatalogEntry[],
  words: readonly string[],
  session: Session,
): Promise<void> {
  const entries = words.length > 1 ? catalog.filter(({ name }) => name === words[0]) : catalog;
  const offer: Offer = (kind, complete) => {
    const candidates = unlessRefused(() => candidatesFor(kind, words.at(-1) ?? "", session));
    for (const [value, description] of candidates ?? []) {
      // Bash expands what it is offered, so a name such as `$(x)` is left out.
      if (shellWord(value) === value) complete(value, printable(description).replace(/\s/g, " "));
    }
  };
  root.optionLookupMode = "local";
  for (const { name, load } of entries) describe(root, name, await load(), offer);
  root.parse([...words]);
}

function describe(root: RootCommand, path: string, node: Command | CommandGroup, offer: Offer): void {
  const entry = root.command(path, node.summary);
  if (isGroup(node)) {
    for (const [verb, below] of Object.entries(node.verbs)) describe(root, `${path} ${verb}`, below, offer);
    return;
  }
  for (const name of Object.keys(node.args ?? {})) entry.argument(name, (complete) => offer(name, complete));
  const options: OptionSpecs = { format: FORMAT, ...node.options };
  for (const [name, { help, value, choices }] of Object.entries(options)) {
    if (value === undefined) entry.option(name, help);
    else if (choices) entry.option(name, help, (complete) => choices.map((choice) => complete(choice, "")));
    else entry.option(name, help, (complete) => offer(name === "task" ? name : value, complete));
  }
}

function candidatesFor(kind: string, typed: string, session: Session): Candidate[] {
  if (/\b(file|dir|path)\b/i.test(kind)) return filesLike(typed, session);
  if (kind === "PLAN")
    return listPlans(plansDirOf(session.cwd, session.env)).map(({ slug, name }) => [slug, name]);
  const tasks = /\btask\b/.test(kind) ? openPlan(planRef({}, session)).contract.tasks : [];
  return tasks.map(({ id, title }) => [id, title]);
}

/** The library turns the shell's own completion of file names off. */
function filesLike(typed: string, { cwd }: Session): Candidate[] {
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  return listDir(resolve(cwd, folder)).map((name) => [
    `${folder}${name}${isDirectory(resolve(cwd, folder, name)) ? "/" : ""}`,
    "",
  ]);
}
