/* What will stop a valid plan later, as far as the repository and the machine show it now. */
import { join } from "node:path";
import { type Contract, policyOf } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import { isSilentByDesign } from "@dwp/ledger/internal";
import type { Problem } from "@dwp/wire";
import { commandsOf, type PlanCommand } from "../compile/commands.ts";
import { seenFromRoot } from "../file/paths.ts";
import { describeProblem, type PlanSource } from "../file/read.ts";
import { listOf } from "../file/schema.ts";
import { PLAN_FILE_V1 } from "../file/schema-v1.ts";
import { projectCommands, suiteOf } from "../project/commands.ts";
import { ignoredProblems } from "./ignored.ts";
import { installedIn, whyItCannotStart } from "./programs.ts";
import { mayExist, type Site } from "./site.ts";
import { stepsOf } from "./steps.ts";

const MOST_WARNINGS = 20;
const NEEDS_BASH = /(?<=^|[\s;&|(])(source(?= )|pipefail|\[\[(?= )|<\(|<<<|shopt|pushd)/;
const ASKS_FOR_QUIET =
  /^(make|gradlew?|mvnw?) (.* )?(-s|-q|--silent|--quiet)( |$)|^python[\d.]* -c (?!.*print)/s;
const SHARED_BUILD = /\b(CARGO_TARGET_DIR=|--target-dir[ =])["']?(\/|~|\.\.|\$HOME)/;

/** Warnings with their lines. `contract` is what the file compiled to. */
export async function foresee(
  source: PlanSource,
  contract: Contract,
  { root, env }: { root: string; env: NodeJS.ProcessEnv },
): Promise<string[]> {
  const policy = policyOf(contract);
  const site = {
    plan: seenFromRoot({ ...source.plan, cwd: policy.cwd }),
    policy,
    root,
    isInstalled: installedIn(env),
  };
  const commands = distinct(commandsOf(site.plan));
  const problems = [
    ...pathProblems(site),
    ...commands.flatMap((command) => commandProblem(command, site) ?? []),
    ...(await ignoredProblems(commands, site)),
    ...missingSuite(site),
  ];
  // A program that every check runs is missing only once.
  const firsts = [
    ...new Map(problems.toReversed().map((problem) => [problem.message, problem])).values(),
  ].reverse();
  return firsts.slice(0, MOST_WARNINGS).map((problem) => describeProblem(source, problem));
}

function distinct(commands: readonly PlanCommand[]): PlanCommand[] {
  const seen = new Set<string>();
  return commands.filter(({ path: _path, ...rest }) => {
    const key = JSON.stringify(rest);
    return !seen.has(key) && seen.add(key);
  });
}

function commandProblem(command: PlanCommand, site: Site): Problem | undefined {
  const { path, check, folder } = command;
  if (check?.cwd !== undefined && !mayExist(site, folder))
    return { path: [...path, "cwd"], message: noFolder(folder) };
  const message =
    shellProblem(command, site) ??
    whyItCannotStart(command, site) ??
    silenceProblem(command, site) ??
    buildProblem(command);
  return message === undefined ? undefined : { path, message };
}

function shellProblem({ text }: PlanCommand, { policy, isInstalled }: Site): string | undefined {
  const [word] = NEEDS_BASH.exec(text) ?? [];
  if (word === undefined || /\bbash\b/.test(text)) return undefined;
  if (policy.shell !== "bash")
    return `\`${word}\` needs bash, and this plan runs /bin/sh; set \`shell: bash\``;
  return isInstalled("bash") ? undefined : `\`${word}\` needs bash, which is not installed here`;
}

function silenceProblem(command: PlanCommand, { policy }: Site): string | undefined {
  const { check, text } = command;
  if (!check || check.silent || check.expect || policy.quiet || isSilentByDesign(text)) return undefined;
  const isQuiet = stepsOf(command).some(({ program, args }) =>
    ASKS_FOR_QUIET.test([program.replace("./", ""), ...args].join(" ")),
  );
  return isQuiet
    ? "may print nothing, which this plan takes for an empty pass; give the check `silent: true`"
    : undefined;
}

function buildProblem({ text }: PlanCommand): string | undefined {
  return SHARED_BUILD.test(text)
    ? "names a build folder outside the repository, where a workspace would spoil your own build; set CARGO_TARGET_DIR under `env` instead"
    : undefined;
}

function* pathProblems(site: Site): Iterable<Problem> {
  const { cwd, copy, protect, read, tasks } = site.plan;
  if (cwd !== undefined && !mayExist(site, cwd)) yield { path: ["cwd"], message: noFolder(cwd) };
  const given = [
    ...listOf(copy).map((name, at) => [["copy", at], name] as const),
    ...listOf(read).map((name, at) => [["read", at], name] as const),
    ...tasks.flatMap((task, nth) =>
      listOf(task.read).map((name, at) => [["tasks", nth, "read", at], name] as const),
    ),
  ];
  for (const [path, name] of given) {
    if (!/[[{?#]|:\/\//.test(name) && !mayExist(site, name))
      yield { path, message: `${name} is not there; correct the path, or take it out` };
  }
  const isProtected = pathMatcher(listOf(protect));
  for (const [nth, task] of tasks.entries()) {
    for (const [at, name] of listOf(task.touches).entries()) {
      if (isProtected(name))
        yield {
          path: ["tasks", nth, "touches", at],
          message: `${name} is also under \`protect\`, so any change to it will be refused`,
        };
    }
  }
}

function missingSuite({ plan, policy, root }: Site): Problem[] {
  if (!plan.unattended || plan.suite !== undefined || plan.schema === PLAN_FILE_V1) return [];
  const suite = suiteOf(projectCommands(join(root, policy.cwd ?? "."))).map(({ command }) => command);
  const checked = new Set(commandsOf(plan).map(({ text }) => text.trim()));
  if (suite.every((command) => checked.has(command))) return [];
  const message = `there is no \`suite\`, so nothing will notice a task that breaks other tests; add \`suite: [${suite.join(", ")}]\`, or \`suite: []\` to do without`;
  return [{ path: [], message }];
}

function noFolder(folder: string): string {
  return `the folder ${folder} is not there, and no task may make it`;
}
