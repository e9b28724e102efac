/* Commands that will not start: no folder to run in, no such program, no such script. */
import { delimiter, join, posix, resolve } from "node:path";
import { isFile, isProgram, readText } from "@dwp/io";
import { isJsonObject } from "@dwp/wire";
import { parseIfValid } from "@dwp/wire/schema";
import type { PlanCommand } from "../compile/commands.ts";
import { listOf } from "../file/schema.ts";
import { didYouMean } from "../file/suggest.ts";
import { mayChange, mayExist, type Site } from "./site.ts";
import { type Step, stepsOf } from "./steps.ts";

/** The shell has these, and dwp puts itself on the PATH. */
const ALWAYS_THERE =
  /^(dwp|:|\.|\[|\}|source|cd|pushd|popd|pwd|echo|printf|test|true|false|set|shopt|export|unset|local|declare|readonly|read|mapfile|shift|exit|return|break|continue|trap|wait|kill|eval|command|type|hash|alias|ulimit|umask|let|for|done|fi|[-<>\d].*)$/s;
const CHANGES_THE_PATH = /(^|[\s;&|(])(PATH=|(source|\.|eval) )/;
/** What may put a new program on the PATH. A project's own dependencies, as `npm ci` installs them, are not on it. */
const INSTALLS_PROGRAMS =
  /\b(pip3?|pipx|uv|poetry|conda|mamba|gem|cargo|go|apt|apt-get|brew|make|corepack|rustup|mise|sh|bash)\b|\s(-g|--global)\b|\.\//;
const LOCAL_PROGRAMS = [
  ["node_modules/.bin", "npx "],
  [".venv/bin", ".venv/bin/"],
  ["venv/bin", "venv/bin/"],
] as const;

export function whyItCannotStart(command: PlanCommand, site: Site): string | undefined {
  const hasSetup = listOf(site.plan.setup).length > 0;
  const steps = stepsOf(command);
  for (const [at, step] of steps.entries()) {
    // An earlier step, or `setup`, may make the files that this one needs.
    const isFirst = steps.slice(0, at).every(({ program }) => /^(cd|set|export)$/.test(program));
    const isFirstOfAll = isFirst && (!hasSetup || command.path.join() === "setup,0");
    const reason =
      (isFirstOfAll ? missingFile(step, site) : undefined) ??
      (isFirst ? missingScript(step, site) : undefined) ??
      missingProgram(step, command, site);
    if (reason) return reason;
  }
  return undefined;
}

/** Looks for each program once, since most checks of a plan run the same few. */
export function installedIn({ PATH = "" }: NodeJS.ProcessEnv): Site["isInstalled"] {
  const known = new Map<string, boolean>();
  return (program) => {
    const isThere =
      known.get(program) ?? PATH.split(delimiter).some((folder) => isProgram(join(folder, program)));
    known.set(program, isThere);
    return isThere;
  };
}

function missingFile({ program, args, folder }: Step, site: Site): string | undefined {
  const named = /^(cd|source|\.|(ba)?sh)$/.test(program)
    ? args[0]
    : program.includes("/")
      ? program
      : undefined;
  if (named === undefined || named.startsWith("-")) return undefined;
  const path = posix.isAbsolute(named) ? named : posix.join(folder, named);
  if (!mayExist(site, path))
    return `${path} is not there, and no task may make it; correct the path, or add it to a task's \`touches\``;
  const file = resolve(site.root, path);
  return named === program && isFile(file) && !isProgram(file) && !mayChange(site, path)
    ? `${path} is not executable; run \`chmod +x\` on it and commit that`
    : undefined;
}

function missingProgram(
  { program, folder }: Step,
  { text, check, path }: PlanCommand,
  site: Site,
): string | undefined {
  if (ALWAYS_THERE.test(program) || /[/$*\s]/.test(program) || site.isInstalled(program)) return undefined;
  if (CHANGES_THE_PATH.test(text) || check?.env?.PATH !== undefined) return undefined;
  const before = listOf(site.plan.setup).slice(0, path[0] === "setup" ? Number(path[1]) : undefined);
  if (before.some((command) => INSTALLS_PROGRAMS.test(command))) return undefined;
  const local = LOCAL_PROGRAMS.find(([bin]) => isFile(resolve(site.root, folder, bin, program)));
  return local
    ? `${program} is not on the PATH; write ${local[1]}${program}`
    : `${program} is not installed here; install it, or have \`setup\` do so`;
}

function missingScript({ program, args, folder }: Step, site: Site): string | undefined {
  const [verb, name = ""] = args[0] === "test" && program === "npm" ? ["run", "test"] : args;
  const manifest = posix.join(folder, "package.json");
  const file = resolve(site.root, manifest);
  const isElsewhere = args.some((word) => /^(-w|--workspace|--prefix|--if-present|--filter|-r$)/.test(word));
  if (!/^p?npm$/.test(program) || verb !== "run" || !/^\w/.test(name) || isElsewhere) return undefined;
  if (!isFile(file) || mayChange(site, manifest)) return undefined;
  const { scripts } = parseIfValid(readText(file), isJsonObject) ?? {};
  const names = isJsonObject(scripts) ? Object.keys(scripts) : [];
  return names.includes(name)
    ? undefined
    : `${manifest} has no script "${name}", and no task may add one${didYouMean(name, names)}`;
}
