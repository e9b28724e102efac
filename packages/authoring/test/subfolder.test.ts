import { policyOf } from "@dwp/contract";
import { expect, test } from "vitest";
import { gitRepo } from "#kit/sandbox.ts";
import { planFileOf } from "../src/compile/reverse.ts";
import { writePlanFile } from "../src/file/write.ts";
import { approve, draftPlan, proposeApproval } from "../src/index.ts";
import { compiled, planOf } from "./builder.ts";

const FILES = { "src/root.js": "", "docs/guide.md": "", "svc/api/src/api.js": "" };
const touching = (path) => planOf(`{id: a, title: t, touches: [${path}], check: ls}`);

test.each([
  ["made in a package", "svc/api", "plan.yaml", "src/api.js", "svc/api"],
  ["made in a package, for new files", "svc/api", "plan.yaml", "src/new.js", "svc/api"],
  ["named from the root, with a package's paths", ".", "svc/api/plan.yaml", "src/api.js", "svc/api"],
  ["only kept in a folder", "docs", "plan.yaml", "src/new.js", undefined],
  ["kept in a folder, for new files", ".", "docs/plan.yaml", "new.js", undefined],
  ["at the root, named from a folder", "docs", "../plan.yaml", "new.js", undefined],
  ["made in a package, with the root's paths", "svc/api", "plan.yaml", "svc/api/src/api.js", undefined],
])("the folder of a plan %s", async (_story, from, file, path, cwd) => {
  const repo = gitRepo(FILES).write({ [`${from}/${file}`]: touching(path) });
  const { contract } = await draftPlan(file, { cwd: repo.path(from), env: process.env });
  expect([policyOf(contract).cwd, contract.tasks[0].touched_surface]).toEqual([
    cwd,
    [cwd ? `${cwd}/${path}` : path],
  ]);
});

test.each(["schema: dwp/plan-file/v1", "cwd: ."])("with `%s` its paths start from the root", async (line) => {
  const repo = gitRepo(FILES).write({ "svc/api/plan.yaml": touching("src/api.js") + line });
  const { contract } = await draftPlan("plan.yaml", { cwd: repo.path("svc/api"), env: process.env });
  expect([policyOf(contract).cwd, contract.tasks[0].touched_surface]).toEqual([undefined, ["src/api.js"]]);
});

test("it keeps its folder wherever it is approved and amended from", async () => {
  const repo = gitRepo(FILES).write({ "svc/api/plan.yaml": touching("new.js") });
  const { dir } = await draftPlan("plan.yaml", { cwd: repo.path("svc/api"), env: process.env });
  const request = { cwd: repo.root, authority: "Robin" };
  await approve({ dir, env: {} }, await proposeApproval({ dir }, request), request);
  expect((await proposeApproval({ dir }, request)).kind).toBe("unchanged");
  repo.write({ "svc/api/plan.yaml": touching("new.js, ../../docs/") });
  const { contract } = await proposeApproval({ dir }, request);
  expect(contract.tasks[0].touched_surface).toEqual(["svc/api/new.js", "docs/"]);
});

test("every kind of path moves to the root, and back when the contract is written as a file", async () => {
  const { contract } = await compiled(
    `${planOf(
      "{id: a, title: t, touches: [., '../lib/*.js'], tests: test/, read: a.md, check: {run: ls, cwd: ../..}}",
      "{id: b, title: t, child: {repo: ../../../other, plan: p}}",
    )}cwd: ./svc/api/\ncopy: .env\noutputs: junit.xml\nprotect: ../../.github/`,
  );
  expect(contract.tasks[0].touched_surface).toEqual(["svc/api", "svc/lib/*.js"]);
  expect(policyOf(contract)).toMatchObject({
    cwd: "svc/api",
    copy: ["svc/api/.env"],
    outputs: ["svc/api/junit.xml"],
    protect: [".github/"],
    checks: { "AC-a": { cwd: "." } },
    tasks: {
      "T-a": { tests: ["svc/api/test/"], read: ["svc/api/a.md"] },
      "T-b": { child: { repo: "../other" } },
    },
  });
  expect((await compiled(await writePlanFile(planFileOf(contract)))).contract).toEqual(contract);
});
