import { chmodSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
/** A check that notes each of its runs, as `a before` or `a after`, and then does as `script` says. */
const noting = (script: string) =>
  `name=$1; if grep -qs ok src/$name.txt; then when=after; else when=before; fi
echo "$name $when" | tee -a "$DESK/runs"
await() { until [ -e "$DESK/$1" ]; do sleep 0.05; done; }
[ $when = after ] || exit 1
${script}`;
const checked = (id: string, more = {}) => lane(id, { check: `sh check.sh ${id}`, ...more });
const linesOf = (plan, file) => plan.desk.read(file).trim().split("\n");
const retriesOf = (plan) =>
  plan.events().flatMap((event) => (event.type === "adaptation" ? event.affected_tasks : []));

async function expectExit(code, run) {
  const { exitCode, stdout, stderr } = await run;
  expect(exitCode, `${stderr}\n${stdout}`).toBe(code);
  return `${stderr}\n${stdout}`;
}

describe("the queue", () => {
  test("gates stacked work at once, and stacks again without the task that fails, which alone pays", async () => {
    const plan = await swarmPlan({
      tasks: ["a", "b", "c"].map((id) => checked(id)),
      files: {
        "check.sh": noting('touch "$DESK/gate-$name"; await gate-c; ! grep -s bug src/a.txt'),
      },
      agents: {
        ada: "solve; case $DWP_PANE in T-a.1) echo bug >> src/a.txt;; T-b.1) await gate-a;; T-c.1) await gate-b;; esac",
      },
    });
    await expectExit(0, plan.run());
    expect([retriesOf(plan), plan.turns().length, plan.merged()]).toEqual([
      ["T-a"],
      4,
      ["T-b", "T-c", "T-a"],
    ]);
    expect(plan.repo.git("log", "-Sbug", PLAN_BRANCH, "--", "src")).toBe("");
    expect(plan.statements("flaky")).toEqual([]);
  });

  test("never merges both of two tasks that pass alone and fail together", async () => {
    const plan = await swarmPlan({
      tasks: [checked("a"), checked("b")],
      files: { "check.sh": noting("[ ! -e src/a.txt ] || [ ! -e src/b.txt ]") },
      contract: { scheduling: { max_retries_per_gate: 0 } },
    });
    await expectExit(6, plan.run());
    expect(plan.merged()).toHaveLength(1);
  });

  test("runs no check twice on one commit, whether as a gate, before the work, as the suite or at the end", async () => {
    const check = "sh all.sh";
    const plan = await swarmPlan({
      tasks: [
        { id: "a", check },
        { id: "b", check },
      ],
      files: { "all.sh": 'git rev-parse HEAD | tee -a "$DESK/runs"; grep -qs ok src/a.txt' },
      policy: { suite: [check] },
    });
    await expectExit(0, plan.run());
    expect(linesOf(plan, "runs")).toEqual(
      plan.repo.git("rev-parse", "main", `${PLAN_BRANCH}^`, PLAN_BRANCH).split("\n"),
    );
  });

  test("makes a lockfile again that two tasks changed", async () => {
    const manifest = (name) => JSON.stringify({ name, version: "1.0.0" });
    const plan = await swarmPlan({
      tasks: ["a", "b"].map((id) =>
        lane(id, { touches: [`libs/${id}/`], check: `grep libs/${id} package-lock.json` }),
      ),
      files: {
        "package.json": '{"name":"top","workspaces":["libs/*"]}',
        "package-lock.json": "{}\n",
        ".gitignore": "node_modules\n.dwp\n",
      },
      policy: { lockfiles: true },
      agents: {
        ada: `mkdir -p libs/$name; echo '${manifest("NAME")}' | sed s/NAME/$name/ > libs/$name/package.json
          npm install --package-lock-only --offline; mark $name; await a; await b`,
      },
    });
    expect(await expectExit(0, plan.run([], { npm_config_offline: "true" }))).toContain(
      "package-lock.json conflicts",
    );
    const { packages } = JSON.parse(plan.repo.git("show", `${PLAN_BRANCH}:package-lock.json`));
    expect([Object.keys(packages).filter((path) => path.startsWith("libs/")), plan.turns().length]).toEqual([
      ["libs/a", "libs/b"],
      2,
    ]);
  });
});

describe("checks that share something", () => {
  const SHARING = noting(`if mkdir "$DESK/port" 2>/dev/null; then
    [ -z "$MEET" ] || await collided; rmdir "$DESK/port"
  else touch "$DESK/collided"; exit 1; fi`);

  test("one that fails in company passes alone, blames nobody, and is told of", async () => {
    const plan = await swarmPlan({ tasks: [checked("a"), checked("b")], files: { "check.sh": SHARING } });
    expect(await expectExit(0, plan.run([], { MEET: "yes" }))).toContain("the line `exclusive: true`");
    expect([retriesOf(plan), plan.turns().length, plan.statements("flaky")[0]?.collides]).toEqual([
      [],
      2,
      true,
    ]);
  });

  test("each workspace has a slot and ports of its own, past those that are in use", async () => {
    const server = createServer()
      .listen(20_027, "127.0.0.1")
      .on("error", () => {});
    onTestFinished(() => void server.close());
    const plan = await swarmPlan({
      tasks: [checked("a"), checked("b")],
      files: { "check.sh": noting('echo "$DWP_SLOT $DWP_PORT" >> "$DESK/gates"') },
      agents: { ada: 'solve; echo "$DWP_SLOT $DWP_PORT" >> "$DESK/lanes"; mark $name; await a; await b' },
    });
    await expectExit(0, plan.run());
    const given = [...linesOf(plan, "lanes"), linesOf(plan, "gates")[0]];
    expect(new Set(given).size).toBe(3);
    for (const line of given) expect(line).toMatch(/^\d+ (?!20025)\d{5}$/);
  });
});

describe("a failed gate", () => {
  const FLAKY = noting('[ -e "$DESK/once" ] || { touch "$DESK/once"; exit 1; }');

  test("that passes on the same commit is flaky, in status and the report", async () => {
    const plan = await swarmPlan({
      tasks: [checked("a")],
      files: { "check.sh": FLAKY },
      policy: { retries: 1 },
    });
    await expectExit(0, plan.run());
    expect([plan.turns().length, linesOf(plan, "runs")]).toEqual([1, ["a before", "a after", "a after"]]);
    for (const command of [["status"], ["report", "--markdown"]])
      expect(await expectExit(0, plan.dwp(command))).toContain("is flaky");
  });

  test("whose check formats the work and writes a snapshot runs once more, with both in the work", async () => {
    const script =
      'tr -d " " < src/a.txt > tidy; cmp -s tidy src/a.txt || cp tidy src/a.txt; rm tidy; echo s > src/a.snap; echo x > src/a.log';
    const plan = await swarmPlan({
      tasks: [checked("a", { touches: ["src/"] })],
      files: { "check.sh": noting(script) },
      policy: { refresh: true },
      agents: { ada: "mkdir src; echo '  ok' > src/a.txt" },
    });
    await expectExit(0, plan.run());
    expect([
      plan.repo.git("diff", "--name-only", "main", PLAN_BRANCH),
      plan.repo.git("grep", "-c", "^ok", PLAN_BRANCH, "--", "src"),
      plan.events().filter(({ type }) => type === "gate_run").length,
    ]).toEqual(["src/a.snap\nsrc/a.txt", `${PLAN_BRANCH}:src/a.txt:1`, 2]);
  });

  test("whose check never stops rewriting a file is a question", async () => {
    const plan = await swarmPlan({
      tasks: [checked("a")],
      files: { "check.sh": noting("echo more >> src/a.txt") },
      policy: { refresh: true },
    });
    expect(await expectExit(6, plan.run())).toContain("files changed while");
    expect([plan.merged(), plan.turns().length]).toEqual([[], 1]);
  });
});

test("a check whose program is missing is a question before any agent is paid, and the next run tries again", async () => {
  const plan = await swarmPlan({ tasks: [{ id: "a", check: "finder ok src/a.txt" }] });
  expect(await expectExit(6, plan.run())).toMatch(/AC-a cannot run.*finder/);
  expect(plan.turns()).toEqual([]);
  chmodSync(plan.desk.write({ finder: '#!/bin/sh\nexec grep "$@"\n' }).path("finder"), 0o755);
  await expectExit(0, plan.run([], { PATH: `${plan.desk.root}:${process.env.PATH}` }));
});

describe("the suite", () => {
  const files = {
    "all.test.js": `const { test } = require("node:test"); const { existsSync } = require("node:fs");
      test("was broken", () => { throw new Error("long ago"); });
      test("has no bug", () => { if (existsSync("src/bug")) throw new Error("a bug"); });`,
  };

  test("sends a new failure back to the merge that caused it, and blames nobody for an old one", async () => {
    const plan = await swarmPlan({
      files,
      tasks: ["a", "b", "c"].map((id) => lane(id, id === "b" ? { touches: ["src/b.txt", "src/bug"] } : {})),
      policy: { suite: ["node --test all.test.js"] },
      agents: { ada: "solve; [ $name != b ] || { [ $turn = 1 ] && touch src/bug || rm src/bug; }" },
    });
    const output = await expectExit(0, plan.run());
    expect([retriesOf(plan), plan.turns().length]).toEqual([["T-b"], 4]);
    expect(plan.brief("T-b.2")).toMatch(/broke the suite.*has no bug/);
    expect(output).toMatch(/already failed on the starting commit, in .*was broken/);

    await expectExit(0, plan.dwp(["verify", "--rerun"]));
    plan.repo.write({ "src/bug": "" });
    expect(await expectExit(1, plan.dwp(["verify", "--rerun"]))).toMatch(/suite fails.*has no bug/);
  });

  test("says when a command cannot run, and takes having no test yet for no fault", async () => {
    const plan = await swarmPlan({ policy: { suite: ["no-such-linter", "node --test"] } });
    expect(await expectExit(0, plan.run())).toMatch(
      /`no-such-linter` could not run.*`node --test` found no test/s,
    );
    expect((await plan.dwp(["status"])).stdout).not.toMatch(/already failed|found no test/);
  });

  test("is judged against the starting commit after work by hand too", async () => {
    const plan = await swarmPlan({ files, policy: { suite: ["node --test all.test.js"] } });
    await plan.dwp(["start", "T-a"]);
    plan.repo.write({ "src/a.txt": "ok" });
    await expectExit(0, plan.dwp(["done", "T-a"]));
    await expectExit(0, plan.dwp(["verify", "--rerun"]));
    plan.repo.write({ "src/bug": "" });
    await expectExit(1, plan.dwp(["verify", "--rerun"]));
  });
});

describe("a check that compares", () => {
  const sketch = {
    files: { "src/a.txt": "x".repeat(100) },
    tasks: [{ id: "a", check: "sh -c 'wc -c < src/a.txt'" }],
    policy: { checks: { "AC-a": { compare: { at_most: "5%" } } } },
  };

  test("sends back work that grows too much", async () => {
    const plan = await swarmPlan({
      ...sketch,
      agents: { ada: "head -c $((107 - turn)) /dev/zero | tr '\\0' y > src/a.txt" },
    });
    await expectExit(0, plan.run());
    expect(plan.turns()).toHaveLength(2);
    expect(plan.brief("T-a.2")).toContain("printed 106, against 100 on the starting commit");
  });

  test("binds work by hand too", async () => {
    const plan = await swarmPlan(sketch);
    await plan.dwp(["start", "T-a"]);
    plan.repo.write({ "src/a.txt": "y".repeat(106) });
    expect(
      await expectExit(1, plan.dwp(["ledger", "gate", "--task", "T-a", "--criterion", "AC-a"])),
    ).toContain("dwp done");
    expect((await plan.dwp(["done", "T-a"])).exitCode).not.toBe(0);
    plan.repo.write({ "src/a.txt": "y".repeat(105) });
    await expectExit(0, plan.dwp(["done", "T-a"]));
  });
});
