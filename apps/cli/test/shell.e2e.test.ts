import { renameSync } from "node:fs";
import { withPlanFlag } from "@dwp/wire/internal";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { loadCatalog, loadVerbs } from "./catalog.ts";

test.each([
  ["ledger start", 2, /^ERROR: required option/, /^$/],
  ["scheduler", 2, /^Usage: dwp scheduler/, /^$/],
  ["context manifest", 2, /^ERROR: required option/, /^$/],
  ["resources bogus", 2, /^ERROR: unknown command/, /^$/],
  ["config bogus", 2, /^$/, /^ERROR: unknown command/],
  ["scheduler ready /nowhere", 1, /^$/, /^error: There is no plan/],
])(
  "dwp %s fails on the stream, and with the label, that the standard gives it",
  async (line, exitCode, stdout, stderr) => {
    expect(await new Sandbox().dwp(line.split(" "))).toMatchObject({
      exitCode,
      stdout: expect.stringMatching(stdout),
      stderr: expect.stringMatching(stderr),
    });
  },
);

test("flags work before the verb, by prefix, and on a verb that has no use for them", async () => {
  const { repo } = await approvedPlan();
  const outputs = {
    "ledger --json inspect": /^{/,
    "ledger inspect --form json": /^{/,
    "ledger inspect --json {}": /^plan /,
    "ledger project --wait 1e1": /^OK/,
    "ledger bogus --help": /^Usage: dwp ledger/,
    "--plan 1 next": /^T-a/,
    "help done": /^Usage: dwp done/,
  };
  for (const [line, output] of Object.entries(outputs))
    expect(await repo.dwp(line.split(" ")), line).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(output),
    });
});

test("with several plans, each next step names the one that it is for", async () => {
  const { repo } = await approvedPlan({ files: { "src/a.txt": "ok" } });
  await approvedPlan({ contract: { plan: "PLAN_002_other_plan" } }, repo);
  const follow = (step) =>
    repo.dwp(["--format", "json", ...step.split(" ").slice(1)]).then(({ stdout }) => JSON.parse(stdout));

  const refused = await follow("dwp done a --plan 2");
  const started = await follow(refused.error.next);
  expect(await follow(started.next)).toMatchObject({
    done: true,
    next: "dwp verify --plan 2 --complete --rerun",
  });
  const { plans } = await follow("dwp verify --complete");
  expect(plans[0].findings[0].next).toBe("dwp next --plan PLAN_001_sample_plan");
  expect((await follow("dwp message reply nobody hello --plan 2")).error.next).toBe(
    "dwp message inbox --plan 2",
  );
});

test("a plan in DWP_DIR runs its checks in the repository", async () => {
  const { repo } = await approvedPlan({ files: { "src/a.txt": "ok" } });
  const env = { DWP_DIR: repo.path("../elsewhere") };
  renameSync(repo.path(".dwp"), env.DWP_DIR);
  await repo.json(["start", "a"], { env });
  expect(await repo.json(["done", "a"], { env })).toMatchObject({ done: true });
});

test("a next step gets --plan on just the commands that take it", async () => {
  const verbs = await loadVerbs();
  const given = verbs.filter(({ path }) => withPlanFlag(path, "1") !== path);
  expect(verbs.filter((verb) => verb.options.plan && !given.includes(verb)).map(({ path }) => path)).toEqual(
    [],
  );
  // This one ignores the flags of its group, so --plan does it no harm.
  expect(given.filter(({ options }) => !options.plan).map(({ path }) => path)).toEqual([
    "dwp resources capabilities",
  ]);
});

test("each command of a next step gets --plan, unless it names a plan itself", () => {
  expect(withPlanFlag("dwp approve a.yaml --plan 2, then: dwp ledger gate --task a", "my plan")).toBe(
    "dwp approve a.yaml --plan 2, then: dwp ledger gate --plan 'my plan' --task a",
  );
});

test("the help describes a dozen commands, names every other, and suggests those too", async () => {
  const place = new Sandbox();
  const [described, named] = String((await place.dwp(["--help"])).stdout).split("Others:");
  const everyday = described.match(/(?<=^ {2})[a-z]+/gm);
  expect(everyday).toHaveLength(12);
  const names = (await loadCatalog()).map(({ name }) => name);
  expect([...everyday, ...named.split(/\s+/)]).toEqual(expect.arrayContaining(names));
  expect((await place.dwp(["docter"])).stderr).toContain("Did you mean doctor?");
});
