/* Finds the commands with which a repository is prepared and tested. It reads files, and runs nothing. */
import { shellWord } from "@dwp/wire/shell";
import { cmake, go, rust } from "./compiled.ts";
import { type ProjectFolder, projectFolder } from "./folder.ts";
import { node } from "./node.ts";
import { OTHER_TOOLCHAINS, TASK_RUNNERS } from "./others.ts";
import { python } from "./python.ts";
import type { Toolchain } from "./toolchain.ts";

export interface Suggestion {
  readonly command: string;
  /** The file that suggested it. */
  readonly source: string;
}

type Kind = "setup" | "test" | "lint" | "types";

/** Each list has a command for every toolchain that has one, and may be empty. */
export interface ProjectCommands extends Readonly<Record<Kind, readonly Suggestion[]>> {
  readonly example: Toolchain["example"];
}

const TOOLCHAINS = [node, python, go, rust, cmake, ...OTHER_TOOLCHAINS];

/** The commands of the project in `dir`, to be run from there. */
export function projectCommands(dir: string): ProjectCommands {
  const folder = projectFolder(dir);
  const toolchains = TOOLCHAINS.flatMap((detect) => detect(folder) ?? []);
  const runners = TASK_RUNNERS.flatMap((detect) => detect(folder) ?? []);
  const from = (found: readonly Toolchain[], kind: Kind | "rebuild"): Suggestion[] =>
    found.flatMap(({ source, [kind]: command }) => (command ? { command, source } : []));
  // A Makefile's target may do anything, such as start a container, so it only fills a gap.
  const checks = (kind: Kind): Suggestion[] => {
    const known = from(toolchains, kind);
    return known.length > 0 ? known : from(runners, kind).slice(0, 1);
  };
  const setup = [...submoduleSetup(folder), ...from(toolchains, "setup")];
  const copiedOtherwise = toolchains.filter((toolchain) => !toolchain.setup);
  return {
    setup: setup.length > 0 ? [...setup, ...from(copiedOtherwise, "rebuild")] : [],
    test: checks("test"),
    lint: checks("lint"),
    types: checks("types"),
    // A package.json often serves only a project's tooling, and then has no tests.
    example: (toolchains.find(({ test, example }) => test && example) ?? toolchains[0])?.example,
  };
}

/** What a plan's `suite` would hold: the quick checks first. */
export function suiteOf({ test, lint, types }: ProjectCommands): Suggestion[] {
  return [...lint, ...types, ...test];
}

/** A workspace gets the submodules that the person has checked out, so only the empty ones need a command. */
function submoduleSetup(folder: ProjectFolder): Suggestion[] {
  const paths = Array.from(
    folder.read(".gitmodules").matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm),
    ([, path = ""]) => path,
  );
  const empty = paths.filter((path) => folder.list(path).length === 0).map(shellWord);
  const command = `git submodule update --init --recursive -- ${empty.join(" ")}`;
  return empty.length > 0 ? [{ command, source: ".gitmodules" }] : [];
}
