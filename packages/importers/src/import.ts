import { basename, dirname, join, relative, resolve } from "node:path";
import type { Drafted } from "@dwp/authoring";
import { createPlanFile, projectCommands, suiteOf, writePlanFile } from "@dwp/authoring/internal";
import { findRepositoryRoot } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import { byCodePoint, countOf, Refusal, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { type Converted, convert } from "./convert.ts";
import type { Format, Note } from "./foreign.ts";
import { mainFileOf, noTasks, readForeignPlan } from "./recognise.ts";

export interface ImportRequest {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The plan file to write. Default: `plan.yaml`. It must not exist. */
  readonly out?: string | undefined;
  /** For tasks that name no check. Default: the repository's test command. */
  readonly check?: string | undefined;
  /** Keep finished tasks too. */
  readonly all?: boolean | undefined;
}

export interface Imported extends Drafted, Pick<Converted, "weaklyChecked" | "finished"> {
  readonly format: Format;
  /** The plan file that was written. */
  readonly file: string;
  /** What the weakly checked tasks were given. */
  readonly check: string | undefined;
  /** What was not carried over as it stood, each as `file:line: why`. */
  readonly notes: readonly string[];
}

/** What Spec Kit and OpenSpec keep beside a `tasks.md`. */
const COMPANIONS = ["spec.md", "proposal.md", "plan.md", "design.md", "data-model.md"];
/** Names that tell a file's role and not its subject. */
const GENERIC_NAME = /^(\..*|tasks?|todo|readme|prd|issues|plan|ralph|scripts|docs)$/i;

/** Writes another tool's plan as a plan file, and drafts it. Undefined, with nothing written, if `source` is a plan file already. */
export async function importPlan(source: string, request: ImportRequest): Promise<Imported | undefined> {
  const { cwd, all } = request;
  const path = mainFileOf(resolve(cwd, source), cwd);
  const foreign = readForeignPlan(path, cwd);
  if (!foreign) return undefined;
  const name = relative(cwd, path);
  if (foreign.tasks.length === 0) throw noTasks(name, linesOf(foreign.notes).slice(0, 10));

  const root = findRepositoryRoot(cwd);
  const tracked = (await tryGit(root, ["ls-files", "-z"]))?.split("\0") ?? [];
  const commands = projectCommands(root);
  const check =
    request.check?.trim() || commands.test.map(({ command }) => command).join(" && ") || undefined;
  const companions =
    basename(path) === "tasks.md" ? COMPANIONS.map((one) => relative(root, join(dirname(path), one))) : [];
  const { plan, weaklyChecked, finished, ...converted } = convert(foreign, {
    name: nameFromPath(path),
    all,
    check,
    setup: commands.setup.map(({ command }) => command),
    suite: suiteOf(commands).map(({ command }) => command),
    read: companions.filter((file) => tracked.includes(file)),
    tracked,
  });
  if (plan.tasks.length === 0) throw nothingLeft(name, source, finished);
  if (check === undefined && weaklyChecked.length > 0) throw noCheck(source, weaklyChecked);

  const notes = linesOf(converted.notes);
  const header = [
    `Imported from ${name}.`,
    ...(weaklyChecked.length > 0
      ? [`Weakly checked, by a command that may pass without their work: ${someOf(weaklyChecked, 40)}`]
      : []),
    ...notes,
  ];
  const text = `${header.map((line) => `# ${line.replace(/\p{Cc}/gu, " ")}\n`).join("")}${await writePlanFile(plan)}`;
  const file = resolve(cwd, request.out ?? "plan.yaml");
  const drafted = await createPlanFile(text, file, request);
  return { ...drafted, format: foreign.format, file, check, weaklyChecked, finished, notes };
}

function linesOf(notes: readonly Note[]): string[] {
  return notes
    .toSorted((a, b) => byCodePoint(a.file, b.file) || a.line - b.line)
    .map(({ file, line, message }) => `${file}:${line}: ${message}`);
}

function nameFromPath(path: string): string {
  const names = path.replace(/(\.tasks|\.prd|\.issues)?\.\w+$/, "").split("/");
  return (names.findLast((name) => name !== "" && !GENERIC_NAME.test(name)) ?? "imported plan").replace(
    /[-_]+/g,
    " ",
  );
}

function nothingLeft(name: string, source: string, finished: number): Refusal {
  return new Refusal({
    code: "nothing_left",
    message: `${name} has ${countOf(finished, "task")}, and none is open.`,
    next: `To import them all the same: dwp new ${shellWord(source)} --all`,
  });
}

function noCheck(source: string, tasks: readonly string[]): Refusal {
  return new Refusal({
    code: "no_check",
    message: `No check is named for ${someOf(tasks)}, and dwp finds no test command in this repository.`,
    next: `dwp new ${shellWord(source)} --check "COMMAND"`,
  });
}
