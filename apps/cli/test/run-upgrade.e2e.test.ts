import { expect, test } from "vitest";
import { OLD_PLAN, type OldRun, restoreOldRun } from "#kit/old-runs.ts";
import { Sandbox } from "#kit/sandbox.ts";

const branch = (name: string) => `dwp/${OLD_PLAN}/${name}`;

function expectHalfDone(checkout: Sandbox, name: string) {
  expect(checkout.git("branch", "--show-current")).toBe(branch(`T-${name}`));
  expect(checkout.git("status", "--porcelain").split("\n")).toEqual([
    `A  src/${name}.staged.txt`,
    ` M src/${name}.txt`,
    `?? src/${name}.new.txt`,
  ]);
}

/** One run must finish the plan, with each task's line once, after the lines of a task that was `begun`. */
async function expectFinished({ repo, env }: OldRun, begun: Record<string, string>) {
  const run = await repo.dwp(["run"], { env, all: true, timeout: 100_000 });
  expect(run.exitCode, String(run.all)).toBe(0);
  const result = (file: string) => repo.git("show", `${branch("main")}:src/${file}`);
  for (const name of ["a", "b", "c", "d"])
    expect(result(`${name}.txt`)).toBe(`base\n${begun[name] ?? ""}finished`);
  for (const name of Object.keys(begun))
    expect([result(`${name}.staged.txt`), result(`${name}.new.txt`)]).toEqual(["staged", "untracked"]);
  const verified = await repo.dwp(["verify", "--complete"], { env, all: true });
  expect(verified.exitCode, String(verified.all)).toBe(0);
}

test("a run that 0.1 parked is finished once its questions are answered", async () => {
  const old = restoreOldRun("parked");
  expect(new Sandbox(old.lanePath("T-b")).git("status", "--porcelain")).toBe(
    "M src/b.txt\n?? src/b.notes.txt",
  );
  expect(old.repo.git("show", `${branch("T-c")}:src/c.txt`)).toBe("base\nbegun");
  for (const task of ["T-b", "T-c"])
    await old.repo.dwp(["answer", task, "Spaces.", "--by", "Ada"], { env: old.env, reject: true });
  await expectFinished(old, { b: "begun\nby hand\n", c: "begun\n" });
  expect(old.repo.git("show", `${branch("main")}:src/b.notes.txt`)).toBe("by hand");
});

test("a run of 0.1 that was killed with agents in a lane and in place is finished", async () => {
  const old = restoreOldRun("crashed-at-work");
  expectHalfDone(new Sandbox(old.lanePath("T-b")), "b");
  expectHalfDone(old.repo, "c");
  await expectFinished(old, { b: "begun\n", c: "begun\n" });
});

test("a run of 0.1 that was killed between completing a task and moving the branch is finished", async () => {
  const old = restoreOldRun("crashed-at-landing");
  expect(old.repo.git("branch", "--show-current")).toBe(branch("trial"));
  expect(old.repo.git("show", `${branch("main")}:src/b.txt`)).toBe("base");
  const { tasks } = await old.repo.json(["status"], { env: old.env });
  expect(tasks[1]).toMatchObject({ id: "T-b", state: "done" });
  await expectFinished(old, {});
});
