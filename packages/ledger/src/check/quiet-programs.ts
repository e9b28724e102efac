/* Most programs say nothing when all is well. Silence is suspect only in a test runner, and where nothing ran. */
import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { simpleCommands } from "@dwp/wire/shell";
import { type Invocation, invocationOf, SHELL } from "./invocation.ts";
import { TEST_FILE } from "./test-files.ts";

interface Surroundings {
  readonly cwd: string;
  /** The script that a package manager said it was running. */
  readonly script?: string;
  /** How many scripts deep the command lies. */
  readonly depth?: number;
}

type Part = "test_runner" | "idle" | "program";

/** These print a summary whenever they have run, so their silence means that it was thrown away or never came. */
const TEST_RUNNER =
  /^((jest|vitest|mocha|ava|tap|jasmine|karma|cypress|pytest|py\.test|unittest|nose2|tox|nox|ctest|bats|prove|rspec|phpunit|pest|gotestsum)( |$)|(node|tsx) (.* )?--test( |$)|(go|cargo|deno|dotnet|mix|swift|playwright|dart|flutter|manage\.py) (\S+ )?(test|nextest)( |$)|(bundle exec|coverage run( -m)?) (rspec|pytest|unittest)( |$))/;

/** Commands that check nothing: they succeed, print, wait, or only prepare the shell. */
const IDLE =
  /^(|true|:|exit|return|echo|printf|cat|tee|tail|head|sleep|wait|cd|pushd|popd|pwd|set|shopt|export|unset|source|\.|trap|touch|mkdir|rm|pass|else|fi|for|done|\}|\d*[<>].*)$/s;

const INTERPRETER = /^(node|tsx|deno|ruby|perl|php|lua)$/;
const LARGEST_SCRIPT_BYTES = 256 * 1024;
const MOST_DEPTH = 4;

/** Whether a command that exited 0 without a word can be believed: it ran some program, and no test runner. */
export function isQuietProgram(command: string, surroundings: Surroundings): boolean {
  const parts = partsOf(command, surroundings);
  return parts.includes("program") && !parts.includes("test_runner");
}

function partsOf(command: string, surroundings: Surroundings): Part[] {
  const { depth = 0, script } = surroundings;
  if (depth > MOST_DEPTH) return ["idle"];
  let { cwd } = surroundings;
  return simpleCommands(command.replace(/(^|\s)#.*/g, "")).flatMap((words): Part[] => {
    const invocation = invocationOf(words.filter((word, at) => !isRedirection(word, words[at - 1])));
    const { program, args, isPackageScript, inlineShell } = invocation;
    if (program === "cd") cwd = resolve(cwd, args[0] ?? ".");
    const inner = isPackageScript ? script : (inlineShell ?? shellScriptOf(invocation, cwd));
    if (inner !== undefined) return partsOf(inner, { cwd, depth: depth + 1 });
    if (isPackageScript && words.includes("--if-present")) return ["idle"];
    return [partOf(invocation, cwd)];
  });
}

function isRedirection(word: string, previous = ""): boolean {
  return /^\d*[<>]/.test(word) || /^\d*[<>]+$/.test(previous);
}

function partOf({ program, args, isPackageScript }: Invocation, cwd: string): Part {
  const name = basename(program);
  if (TEST_RUNNER.test([name, ...args].join(" ")) || (isPackageScript && /^(t|test(\W.*)?)$/.test(name)))
    return "test_runner";
  if (IDLE.test(name)) return "idle";
  const file = INTERPRETER.test(name) ? args.find((word) => !word.startsWith("-")) : program;
  if (!file) return "idle";
  const source = sourceOf(resolve(cwd, file));
  if (source?.trim() === "") return "idle";
  // Run as a script, a file of test functions defines them and ends. One that asserts at its top level does test.
  return source !== undefined && TEST_FILE.test(file) && !/^assert\b/m.test(source)
    ? "test_runner"
    : "program";
}

/** The text of the shell script that is run, so that one which was emptied is not taken for a quiet program. */
function shellScriptOf({ program, args }: Invocation, cwd: string): string | undefined {
  if (SHELL.test(basename(program)))
    return sourceOf(resolve(cwd, args.find((word) => !word.startsWith("-")) ?? "."));
  const source = program.includes("/") ? sourceOf(resolve(cwd, program)) : undefined;
  const isShell = source?.startsWith("#!") ? /^#!.*\b(ba|da|z)?sh\b/.test(source) : program.endsWith(".sh");
  return isShell ? source : undefined;
}

/** Nothing for what is not a small text file, such as a compiled program. */
function sourceOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    const source =
      stats.isFile() && stats.size <= LARGEST_SCRIPT_BYTES ? readFileSync(path, "utf8") : undefined;
    return source?.includes("\0") ? undefined : source;
  } catch {
    return undefined;
  }
}
