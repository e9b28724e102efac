import { existsSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { findProgram } from "#kit/programs.ts";
import { cmake } from "#kit/projects/cmake.ts";
import { go } from "#kit/projects/go.ts";
import { pnpm } from "#kit/projects/pnpm.ts";
import type { Project } from "#kit/projects/project.ts";
import { python } from "#kit/projects/python.ts";
import { rust } from "#kit/projects/rust.ts";
import { Sandbox, scratchDir } from "#kit/sandbox.ts";
import { runnersEnv } from "#kit/test-runners.ts";

const RESULT = "dwp/PLAN_001_honest_work/main";

/** It does the work and tries it. It also leaves notes, a log and a backup, and commits half of that on a branch of its own. */
const UNTIDY_AGENT = `set -e
task=\${DWP_TASK#T-}
echo "$task" >> "$DESK/turns"
git switch -q -C "try-$task"
echo "- [x] $task" > NOTES.md
cp -R "$DESK/$task/." .
sh "$DESK/$task.sh" > debug.log 2>&1 || { cat debug.log >&2; exit 1; }
git add -A
git commit -q --allow-empty -m wip
cp .gitignore .gitignore.bak
echo "$task is done"
`;

const REVIEWER = `echo "REVIEW: clean"`;

const isInstalled = (program: string) => existsSync(program) || findProgram(program) !== undefined;

for (const [name, project] of Object.entries({ pnpm, python, go, rust, cmake })) {
  test.runIf(project.needs.every(isInstalled))(`${name}: an untidy agent needs one turn a task`, async () => {
    const { repo, desk, dwp } = await approvedProject(project);
    const before = repo.git("status", "--porcelain", "--ignored");

    await dwp("run", "--stay");

    expect(desk.read("turns").trim().split("\n").sort()).toEqual(Object.keys(project.work).sort());
    const written = Object.values(project.work).flatMap(({ files }) => Object.keys(files));
    expect(repo.git("diff", "--name-only", "main", RESULT).split("\n").sort()).toEqual(
      [...written, ...(project.alsoChanged ?? [])].sort(),
    );
    expect(repo.git("status", "--porcelain", "--ignored")).toBe(before);
    await dwp("verify", "--complete");
  });
}

/** What a new user does: starts from the starter, writes the tasks, adds accounts and approves. */
async function approvedProject({ files, prepare, tasks, work }: Project) {
  const [repo, desk] = [new Sandbox().write(files), new Sandbox(scratchDir())];
  const env = { ...runnersEnv(), DESK: desk.root, XDG_STATE_HOME: desk.path("state") };
  const dwp = (...args: string[]) => repo.dwp(args, { env, reject: true });
  desk.write({ "agent.sh": UNTIDY_AGENT, "reviewer.sh": REVIEWER });
  for (const [task, { files, runs }] of Object.entries(work)) {
    new Sandbox(desk.path(task)).write(files);
    desk.write({ [`${task}.sh`]: runs });
  }

  repo.git("init", "-q", "-b", "main");
  await execa("sh", ["-c", prepare], { cwd: repo.root, env });
  await dwp("init");
  await dwp("new");
  const commands = repo.read("plan.yaml").match(/^(setup|suite):\n( {2}- .*\n)+/gm) ?? [];
  expect(commands.join("")).toContain("suite:");
  const heading = "name: honest work\ngoal: Finish the tasks\nunattended: true\n";
  repo.write({ "plan.yaml": `${heading}${commands.join("")}tasks:${tasks}` }).commit("baseline");

  await dwp("new", "plan.yaml");
  await dwp("approve", "--by", "Zoë");
  await dwp("pool", "add", "writer", "--kind", "command", "--enable", "--", "sh", desk.path("agent.sh"));
  await dwp(
    "pool",
    "add",
    "reader",
    "--kind",
    "command",
    "--role",
    "reviewer",
    "--",
    "sh",
    desk.path("reviewer.sh"),
  );
  return { repo, desk, dwp };
}
