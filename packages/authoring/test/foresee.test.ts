import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { gitRepo } from "#kit/sandbox.ts";
import { draftPlan, proposeApproval } from "../src/index.ts";

const FILES = {
  ".gitignore": ".dwp\nnode_modules\n.venv\nbuild\ndist\n",
  "package.json": '{"scripts": {"test": "node --test", "lint": "eslint ."}}',
  "src/a.js": "",
  "web/index.js": "",
  "check.sh": "",
  "node_modules/.bin/local-tool": "",
  ".venv/bin/activate": "",
  "build/CTestTestfile.cmake": "",
};

function project() {
  const repo = gitRepo(FILES);
  chmodSync(repo.path("node_modules/.bin/local-tool"), 0o755);
  const warningsOf = async (check, more = "") => {
    repo.write({
      "plan.yaml": `name: p\ngoal: g\ntasks:\n  - id: a\n    title: t\n    touches: [src/]\n    check: ${check}\n${more}`,
    });
    return (await draftPlan("plan.yaml", { cwd: repo.root, env: process.env })).warnings;
  };
  return { repo, warningsOf };
}

test.each([
  ["7:5: tasks[0].check: no-such-tool is not installed here", "cd web && CI=1 no-such-tool run"],
  ["setup[0]: no-such-tool is not installed", "ls", "setup: no-such-tool install"],
  [
    "invariants[0].check: no-such-tool is not",
    "ls",
    "invariants: [{id: i, statement: s, check: no-such-tool}]",
  ],
  ["local-tool is not on the PATH; write npx local-tool", "local-tool", "setup: npm ci"],
  ["tasks[0].check.cwd: the folder wbe is not there", "{run: ls, cwd: wbe}"],
  ["scripts/test.sh is not there, and no task may make it", "sh scripts/test.sh"],
  ["check.sh is not executable", "./check.sh"],
  ['package.json has no script "lnt", and no task may add one; did you mean "lint"?', "npm run lnt"],
  ["needs .venv/, which git ignores", "source .venv/bin/activate && pytest", "setup: npm ci"],
  ["needs build/, which git ignores", "{run: ls, cwd: build}", "setup: npm ci"],
  [
    "needs node_modules/, which git ignores",
    "{run: npm test, control: regression}\n    tests: src/a.test.js",
  ],
  ["git ignores dist/a.test.js", "ls\n    tests: dist/a.test.js"],
  ["src/ is also under `protect`", "ls", "protect: src"],
  ["copy[0]: .env is not there", "ls", "copy: .env"],
  [
    "`pipefail` needs bash, and this plan runs /bin/sh",
    "set -o pipefail; ls | sort",
    "schema: dwp/plan-file/v1",
  ],
  ["may print nothing", "make -s", "schema: dwp/plan-file/v1\nsetup: sh check.sh"],
  ["would spoil your own build", "CARGO_TARGET_DIR=/var/cache/target ls"],
  ["there is no `suite`", "ls", "unattended: true"],
])("warning: %s", async (message, check, more = "") => {
  expect(await project().warningsOf(check, more)).toEqual([expect.stringContaining(message)]);
});

test.each([
  ["npm test"],
  ["sh src/new-script.sh"],
  ["{run: ls, cwd: src/new-folder}"],
  ["ls && ./made-by-the-step-before"],
  ["no-such-tool", "setup: sh check.sh"],
  ["source .venv/bin/activate && no-such-tool"],
  ["{run: no-such-tool, env: {PATH: 'bin:$PATH'}}"],
  [
    "|\n      set -e\n      greet() { echo hi; }\n      greet\n      cat <<END\n      not a command\n      END",
  ],
  ["for file in a b; do test -f $file; done"],
  ["{run: npm test, control: regression}\n    tests: src/a.test.js", "setup: npm ci"],
  ["ls", "unattended: true\nsuite: []"],
])("no warning about %j", async (check, more = "") => {
  expect(await project().warningsOf(check, more)).toEqual([]);
});

test("approval warns again, of the repository as it is by then", async () => {
  const { repo, warningsOf } = project();
  await warningsOf("./check.sh");
  const propose = () =>
    proposeApproval({ dir: repo.path(".dwp/plans/PLAN_001_p_plan") }, { cwd: repo.root, authority: "Robin" });
  expect((await propose()).warnings).toEqual([expect.stringContaining("is not executable")]);
  chmodSync(repo.path("check.sh"), 0o755);
  expect((await propose()).warnings).toEqual([]);
});
