/* What git ignores is no part of a commit, so a workspace may lack it and work on it is lost. */
import { existsSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { isDirectory, literalBase, pathMatcher } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import type { Problem } from "@dwp/wire";
import type { PlanCommand } from "../compile/commands.ts";
import { listOf } from "../file/schema.ts";
import type { Site } from "./site.ts";
import { stepsOf } from "./steps.ts";

const NODE_TOOL = /^(npm|npx|pnpm|yarn|bun|bunx)$/;
/** The commands that make a folder without naming it. */
const MAKERS: readonly (readonly [folder: RegExp, command: RegExp])[] = [
  [/^node_modules$/, /\b(npm|pnpm|yarn|bun)\b/],
  [/^\.?venv$/, /\b(uv|poetry|pipenv|pdm|hatch)\b/],
  [/^vendor$/, /\b(composer|bundle|go)\b/],
  [/./, /\b(make|just|build|cmake|sh|bash)\b|\.\//],
];

export async function ignoredProblems(commands: readonly PlanCommand[], site: Site): Promise<Problem[]> {
  const needs = commands.flatMap((command) =>
    foldersNeededBy(command, site).map((folder) => ({ command, folder })),
  );
  const surfaces = site.plan.tasks.flatMap((task, at) =>
    (["touches", "tests"] as const).flatMap((field) =>
      listOf(task[field]).map((pattern, nth) => ({
        path: ["tasks", at, field, nth],
        name: literalBase(pattern),
      })),
    ),
  );
  const ignored = await ignoredAmong(
    [...needs.map(({ folder }) => folder), ...surfaces.map(({ name }) => name)],
    site,
  );
  const lacking = needs.filter(({ folder }) => ignored.has(folder) && !ignored.has(posix.dirname(folder)));
  return [
    ...lacking.map(({ command, folder }) => ({
      path: command.path,
      message: `needs ${folder}/, which git ignores, so a fresh workspace lacks it; add the command that makes it to \`setup\``,
    })),
    ...surfaces
      .filter(({ name }) => ignored.has(name))
      .map(({ path, name }) => ({
        path,
        message: `git ignores ${name}, so a change to it is never part of the work; name its source instead, or stop ignoring it`,
      })),
  ];
}

/** The folders that a command starts from, and that nothing in the plan would bring to a workspace. */
function foldersNeededBy(command: PlanCommand, { plan, root }: Site): string[] {
  const setup = listOf(plan.setup).join("\n");
  // With no `setup`, a run copies ignored folders; a control by hand never does.
  if (command.path[0] === "setup" || (setup === "" && !command.hasControl)) return [];
  const steps = stepsOf(command);
  const first = steps.find(({ program }) => !/^(cd|set|export)$/.test(program));
  if (!first) return [];
  const { program, args, folder } = first;
  const read = args.filter((_word, at) => at === 0 || /^--(test-dir|build)$/.test(args[at - 1] ?? ""));
  const named = [
    ".",
    program,
    ...(/^(rm|mkdir)$/.test(program) ? [] : read),
    ...(NODE_TOOL.test(program) ? ["node_modules"] : []),
  ];
  const isCopied = pathMatcher(listOf(plan.copy));
  const isMade = (name: string): boolean =>
    setup.includes(name) || MAKERS.some(([made, maker]) => made.test(name) && maker.test(setup));
  const folders = named
    .filter((word) => !posix.isAbsolute(word) && existsSync(join(root, folder, word)))
    .map((word) => posix.join(folder, word))
    .filter((path) => !isCopied(path) || /node_modules|venv/.test(path))
    .flatMap((path) => path.split("/").map((_name, at, names) => names.slice(0, at + 1).join("/")))
    .filter((path) => isDirectory(join(root, path)));
  return folders.some((path) => path !== "." && isMade(basename(path))) ? [] : [...new Set(folders)];
}

async function ignoredAmong(paths: readonly string[], { root }: Site): Promise<Set<string>> {
  const inside = [...new Set(paths)].filter((path) => !/^(\.?$|\.\.(\/|$)|\/)/.test(path));
  if (inside.length === 0) return new Set();
  const listing = await tryGit(root, ["check-ignore", "-z", "--stdin"], { input: inside.join("\0") });
  return new Set(listing?.split("\0").filter(Boolean));
}
