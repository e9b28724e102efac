import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { standInGitHub } from "#kit/github.ts";
import { PLAN_NAME } from "#kit/plan.ts";
import { findProgram } from "#kit/programs.ts";
import { PLAN_BRANCH, type SwarmSketch, swarmPlan } from "#kit/swarm.ts";

const TWO = [{ id: "a" }, { id: "b", after: ["a"] }];

async function expectExit(code, run) {
  const { exitCode, stdout, stderr } = await run;
  expect(exitCode, `${stderr}\n${stdout}`).toBe(code);
  return `${stderr}\n${stdout}`;
}

/** A plan that a run has finished, while the person stayed on main. */
async function finished(sketch: SwarmSketch = {}) {
  const plan = await swarmPlan({ tasks: TWO, ...sketch });
  const { repo } = plan;
  await expectExit(0, plan.run(["--stay"]));
  return {
    ...plan,
    land: (code: number, args: string[] = [], env = {}) => expectExit(code, plan.dwp(["land", ...args], env)),
    /** All that is the person's: refs, files and index. */
    theirs: () => [
      repo.git("for-each-ref"),
      repo.git("status", "--porcelain", "-b"),
      repo.git("diff", "HEAD"),
    ],
    subjects: (range: string) => repo.git("log", "--reverse", "--format=%s", range).split("\n"),
    hook(name: string, script: string) {
      repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
      chmodSync(repo.path(".git/hooks", name), 0o755);
    },
  };
}

describe("onto a branch", () => {
  test("keeps a redo apart if it builds on a later task's lines, so that no commit holds another task's work", async () => {
    const edit =
      "if test $DWP_PANE = T-a.2; then printf 'A\\nb\\n' > src/all.txt; else echo $name >> src/all.txt; fi";
    const plan = await finished({ tasks: [{ id: "a" }, { id: "b" }], agents: { ada: `solve; ${edit}` } });
    await expectExit(0, plan.dwp(["redo", "a", "In capitals."]));
    await expectExit(0, plan.run(["--stay"]));
    await plan.land(0);
    const versions = ["main~2", "main~1", "main"].map((commit) =>
      plan.repo.git("show", `${commit}:src/all.txt`),
    );
    expect(versions).toEqual(["a", "a\nb", "A\nb"]);
  });

  test.skipIf(!findProgram("ssh-keygen"))(
    "makes one commit a task on a main that has moved, in its convention, with its hooks and signing",
    async () => {
      const plan = await finished({
        agents: { ada: 'solve; echo "Wrote **$name** with ghp_$(printf a1B2%.0s 1 2 3 4 5 6 7 8 9)."' },
      });
      const { repo, desk } = plan;
      repo
        .write({ "src/other.txt": "1\n" })
        .commit("feat: add another")
        .commit("fix: repair it")
        .commit("docs: say so");
      const base = repo.git("rev-parse", "main");
      repo.git("switch", "-q", PLAN_BRANCH);
      execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", desk.path("key")]);
      const signing = `[commit]\ngpgsign\n[gpg]\nformat = ssh\n[user]\nsigningkey = ${desk.path("key")}\n`;
      desk.write({
        signing,
        gitconfig: `[user]\nname = Ada\nemail = ada@example.com\n[includeIf "gitdir:${repo.root}/"]\npath = signing\n`,
      });
      plan.hook("commit-msg", 'grep -q "^feat: " "$1" && echo "Change-Id: I1" >> "$1"');
      plan.hook(
        "pre-commit",
        'for f in $(git diff --cached --name-only); do grep -q tidy "$f" || { echo tidy >> "$f"; bad=1; }; done; [ ! "$bad" ]',
      );

      const said = await plan.land(0, [], { GIT_CONFIG_GLOBAL: desk.path("gitconfig") });

      expect(said).toContain("Landed 2 commits on main, where 2 checks passed.");
      expect(plan.subjects(`${base}..main`)).toEqual(["feat: do part a", "feat: do part b"]);
      expect(repo.git("cat-file", "commit", "main")).toMatch(
        new RegExp(
          `gpgsig .*\n\nWrote b with <redacted>.\n\nDwp-Task: ${PLAN_NAME}/T-b\nChange-Id: I1$`,
          "s",
        ),
      );
      expect([repo.git("status", "--porcelain", "-b"), repo.read("src/a.txt")]).toEqual([
        "## main",
        "ok\ntidy\n",
      ]);
      expect(plan.statements("landed")).toMatchObject([
        { onto: "main", commit: repo.git("rev-parse", "main") },
      ]);
      expect(await plan.land(0)).toContain("main has all of the work already");
      await expectExit(0, plan.dwp(["plans", "clean"]));
      expect(repo.git("branch", "--list", PLAN_BRANCH)).toBe("");
      await expectExit(0, plan.dwp(["verify", "--complete", "--rerun"]));
    },
  );

  test("changes nothing for an agent, over uncommitted work, or when a hook refuses", async () => {
    const plan = await finished({ files: { "notes.txt": "old\n" } });
    const { repo } = plan;
    repo.write({ "src/a.txt": "mine\n", "notes.txt": "new\n" });
    const before = plan.theirs();
    expect(await plan.land(1, [], { DWP_DEPTH: "1" })).toContain("may not land");
    expect(await plan.land(1)).toContain("uncommitted changes to src/a.txt");
    expect(await plan.land(1, ["--onto", "mian"])).toContain("Those are: main");
    expect([plan.theirs(), repo.read("src/a.txt")]).toEqual([before, "mine\n"]);

    repo.git("clean", "-qf", "src");
    plan.hook("commit-msg", 'grep -q "^ABC-1" "$1" || { echo "no ticket"; exit 1; }');
    expect(await plan.land(1)).toMatch(/no ticket.*--subject/s);
    plan.hook("pre-commit", "[ ! -e src/a.txt ] || [ -e src/b.txt ]");
    expect(await plan.land(1)).toContain("dwp land --squash");
    expect(plan.statements("landing-failed")).toEqual([]);

    await plan.land(0, ["--squash", "--subject", "ABC-1: {title}"]);
    expect(repo.git("log", "-1", "--format=%B")).toMatch(
      /^ABC-1: finish the sample\n\n- Do part a\n- Do part b\n/,
    );
    expect(repo.git("status", "--porcelain")).toBe("M notes.txt");
  });

  test("--onto takes the plan's work and the person's commits to it, and not the branch that it began from", async () => {
    const plan = await swarmPlan({ tasks: TWO });
    const { repo } = plan;
    repo.git("switch", "-qc", "feature");
    repo.write({ "feature.txt": "1\n" }).commit("Feature");
    await expectExit(0, plan.run());
    repo
      .write({ "src/a.txt": "ok, by hand\n" })
      .git("commit", "-qam", "Polish", "--author=Bea <bea@example.com>");
    expect(await expectExit(0, plan.dwp(["land", "--dry-run"]))).toContain("3 commits would land on feature");
    repo.write({ "draft.txt": "1\n" });
    await expectExit(0, plan.dwp(["land", "--onto", "main"]));
    expect(repo.git("log", "-1", "--format=%an: %s", "main")).toBe("Bea: Polish");
    expect(repo.git("diff", "--name-only", "feature~", "main")).toBe("src/a.txt\nsrc/b.txt");
    expect(repo.git("branch", "--show-current")).toBe(PLAN_BRANCH);
  });

  test("an unfinished plan lands only with --partial, and the rest later", async () => {
    const plan = await swarmPlan({
      tasks: TWO,
      agents: { ada: "if [ $name = b ]; then mark busy; await go; fi; solve" },
    });
    const running = plan.run(["--stay"]);
    await plan.marked("busy");
    expect(await expectExit(1, plan.dwp(["land"]))).toContain("not done: T-b");
    await expectExit(0, plan.dwp(["land", "--partial"]));
    plan.repo.write({ "src/a.txt": "ok, edited\n" }).commit("edit");
    plan.desk.write({ go: "" });
    await expectExit(0, running);
    expect(await expectExit(0, plan.dwp(["land"]))).toContain("Landed 1 commit on main");
    expect(plan.repo.read("src/a.txt")).toBe("ok, edited\n");
  });
});

describe("what does not fit goes back to its task, on the new base", () => {
  test("a conflict", async () => {
    const plan = await finished({
      files: { "src/a.txt": "old\n" },
      contract: { scheduling: { max_retries_per_gate: 0 } },
      agents: {
        ada: `if [ $turn = 1 ]; then solve; else grep -q '^<<<<<<<' src/a.txt && test -e new.txt && echo "ok, theirs" > src/a.txt; fi`,
      },
    });
    const { repo } = plan;
    const base = repo
      .write({ "src/a.txt": "theirs\n", "new.txt": "1\n" })
      .commit("Move on")
      .git("rev-parse", "main");
    const before = plan.theirs();
    expect(await plan.land(1)).toMatch(
      /T-a: It conflicts with what main has gained, in src\/a.txt.*dwp run/s,
    );
    expect(plan.theirs()).toEqual(before);

    expect(await expectExit(0, plan.run())).not.toContain("without your newer commits");
    expect(plan.brief("T-a.2")).toContain("Resolve the conflict markers");
    expect(plan.turns()).toHaveLength(3);
    await plan.land(0);
    expect(plan.subjects(`${base}..main`).map((subject) => subject.toLowerCase())).toEqual([
      "do part a",
      "do part b",
    ]);
    expect(repo.git("show", "main~:src/a.txt")).toBe("ok, theirs");
    expect(repo.git("diff", "main", PLAN_BRANCH)).toBe("");
    await expectExit(0, plan.dwp(["verify", "--complete"]));
  });

  test("a suite that one task breaks there, though main fails it in another way", async () => {
    const plan = await finished({
      tasks: [...TWO, { id: "c", after: ["b"] }],
      policy: { suite: ["sh lint.sh"] },
      files: { "lint.sh": "echo fine\n" },
      agents: { ada: "solve; [ $turn = 1 ] || echo licence >> src/$name.txt" },
    });
    const lint =
      'echo "error: old.txt"; [ ! -e src/b.txt ] || grep -q licence src/b.txt || echo "error: b.txt"; exit 1';
    plan.repo.write({ "lint.sh": lint }).commit("Be strict");
    expect(await plan.land(1)).toContain(
      "T-b: On top of main, it breaks the suite's `sh lint.sh`, in error: b.txt.",
    );
    await expectExit(0, plan.run());
    expect(plan.turns().slice(3)).toEqual([expect.stringMatching(/^T-b\.2 /)]);
    expect(await plan.land(0)).toMatch(/Landed 3 commits.*only as it does on main/s);
  });

  test("conflicts of two tasks go to one that may resolve both, in one turn", async () => {
    const plan = await finished({
      tasks: [{ id: "a" }, { id: "b", after: ["a"], touches: ["src/"] }],
      agents: { ada: "solve; [ $turn = 1 ] || echo ok > src/a.txt" },
    });
    plan.repo.write({ "src/a.txt": "theirs\n", "src/b.txt": "theirs\n" }).commit("Move on");
    expect(await plan.land(1)).toMatch(/T-a: It conflicts.*T-b: It conflicts/s);
    await expectExit(0, plan.run());
    expect(plan.turns()).toHaveLength(3);
    expect(await plan.land(0)).toContain("Landed 2 commits");
  });

  test("a comparison is made with the branch as it is now", async () => {
    const plan = await finished({
      tasks: [{ id: "a", check: "sh size.sh" }],
      policy: { checks: { "AC-a": { compare: { at_most: 1 } } } },
      files: { "size.sh": "ls src | wc -l", "src/1": "" },
    });
    plan.repo.git("branch", "heavy");
    plan.repo.write({ "src/2": "", "src/3": "" }).commit("Grow");
    await plan.land(0);
    plan.repo.git("switch", "-q", "heavy");
    plan.repo.write({ "size.sh": "cat src/* | wc -c" }).commit("Count bytes");
    expect(await plan.land(1, ["--onto", "heavy"])).toContain("printed 3, against 0");
  });

  test("a check that fails there, or files that the pre-commit hook refuses", async () => {
    const plan = await finished({
      tasks: TWO.map((task) => ({ ...task, check: `sh check.sh ${task.id}` })),
      files: { "check.sh": "grep ok src/$1.txt" },
    });
    plan.hook("pre-commit", "! git diff --cached --name-only | grep b.txt");
    expect(await plan.land(1, ["--squash"])).toContain(
      "T-b: The repository's pre-commit hook refuses its files.",
    );
    plan.hook("pre-commit", "true");
    plan.repo.write({ "check.sh": "grep OK src/$1.txt" }).commit("Shout");
    await plan.land(1);
    expect(plan.statements("landing-failed").at(-1).faults).toMatchObject([
      { task: "T-a", cause: "On top of main, its check AC-a fails with exit 1." },
    ]);
  });
});

test.skipIf(!findProgram("gh"))(
  "--pr opens a pull request with gh, updates it, and forces only its own branch",
  async () => {
    const plan = await finished({
      contract: { outcome: { statement: "Ask @ada for <b>", success_definition: "Done.", out_of_scope: [] } },
    });
    const { repo } = plan;
    const { origin, pulls, env } = await standInGitHub(repo);
    const branch = `dwp/${PLAN_NAME}/pr`;
    const main = repo.git("rev-parse", "main");

    expect(await plan.land(0, ["--pr"], env)).toContain(
      "Opened http://github.localhost/ada/shop/pull/1 with 2 commits",
    );
    expect(pulls).toMatchObject([{ headRefName: branch, baseRefName: "main", title: "ask @ada for <b>" }]);
    expect(pulls[0].body).toMatch(
      /What changed\n\n- Do part a \(src\/a.txt\).*How it was proven.*2 checks.*What to look at/s,
    );
    expect(pulls[0].body).not.toMatch(/@ada|[^\\]<b>/);
    expect([repo.git("rev-parse", "main"), origin.git("rev-parse", `${branch}~2`)]).toEqual([main, main]);

    const onTopOf = (ref: string) => origin.git("commit-tree", "-p", ref, "-m", "Theirs", `${ref}^{tree}`);
    origin.git("update-ref", "refs/heads/main", onTopOf("main"));
    repo.git("remote", "add", "upstream", "http://github.localhost/bea/shop.git");
    pulls[0].body = `Fixes the shop.\n\n${pulls[0].body}`;
    expect(await plan.land(0, ["--pr", "--squash"], env)).toContain("Updated");
    expect(pulls.map(({ body }) => body)).toEqual([expect.stringMatching(/^Fixes the shop.*- Do part a\n/s)]);
    expect(origin.git("rev-parse", `${branch}~`)).toBe(origin.git("rev-parse", "main"));

    const theirs = onTopOf(branch);
    origin.git("update-ref", `refs/heads/${branch}`, theirs);
    expect(await plan.land(1, ["--pr"], env)).toContain("did not push");
    expect(await plan.land(1, ["--pr", "--branch", "main"], env)).toContain("did not push");
    expect(origin.git("rev-parse", branch)).toBe(theirs);
  },
);
