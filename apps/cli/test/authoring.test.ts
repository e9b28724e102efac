import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { gitRepo } from "#kit/sandbox.ts";
import { atTerminal, HAS_TERMINAL } from "./terminal.ts";

const LEAST = `name: slug tool
goal: Turn titles into unique slugs
tasks:
  - {id: slug, title: Slugify a title, touches: [src/slug.js], check: node --test test/slug.test.js}
  - {id: unique, title: Keep slugs unique, touches: [src/unique.js], check: node --test test/unique.test.js, after: [slug]}
`;
const SLUG_TEST = `require("node:test")("slug", () => require("node:assert").equal(require("../src/slug.js")("A B"), "a-b"));`;
const JOURNAL = ".dwp/plans/PLAN_001_slug_tool/journal.ndjson";

test("the least plan reaches a done task with no warning, and an edit amends it", async () => {
  const repo = gitRepo({ "test/slug.test.js": SLUG_TEST }).write({ "plan.yaml": LEAST });
  const quietly = async (...args) => {
    const { exitCode, stdout, stderr } = await repo.dwp(args);
    expect([exitCode, `${stdout}${stderr}`]).toEqual([0, expect.not.stringContaining("WARNING")]);
    return stdout;
  };
  expect(await quietly("new", "plan.yaml")).toMatch(/PLAN_001_slug_tool with 2 tasks.\nNext: dwp approve$/);
  expect(await quietly("approve", "--by", "Zoë")).toMatch(
    /grants +gate_command_exec.*node --test test\/slug.test.js.*unconfirmed.*Next: dwp/s,
  );
  await quietly("start", "slug");
  repo.write({ "src/slug.js": 'module.exports = (title) => title.toLowerCase().replace(" ", "-");' });
  await quietly("done", "slug");

  const journal = repo.read(JOURNAL);
  expect(await quietly("approve", "--by", "Zoë")).toContain("Nothing to approve");
  repo.write({ "plan.yaml": LEAST.replace("test/slug.test.js", "test/") });
  const preview = await quietly("approve", "--by", "Zoë", "--dry-run");
  expect(preview).toMatch(
    /- AC-slug +node --test test\/slug.test.js\n\+ AC-slug +node --test test\/\n.*open again afterwards: T-slug/s,
  );
  expect(repo.read(JOURNAL)).toBe(journal);
  expect(await repo.json(["approve", "--by", "Zoë"])).toMatchObject({
    revision: 2,
    recorded: true,
    reopened: ["T-slug"],
  });
});

test("an edit that awaits approval is pointed out when the old check fails, and by doctor", async () => {
  const plan = `${LEAST}\nlimits: {spend: 20 USD}`;
  const repo = gitRepo().write({ "plan.yaml": plan });
  for (const line of ["new plan.yaml", "approve --by Zoë", "start slug"]) await repo.dwp(line.split(" "));
  repo.write({ "plan.yaml": plan.replace("test/slug.test.js", "test/") });
  const [done, doctor, status] = await Promise.all(
    [["done", "slug"], ["doctor"], ["status"]].map((args) => repo.dwp(args)),
  );
  expect(done.stderr).toContain("Its edit in plan.yaml counts once a person runs: dwp approve");
  expect(doctor.stdout).toContain("plan.yaml has edits that nobody has approved");
  expect(status.stdout).toContain("spend: 20 USD, advisory: no enabled addon measures it");
});

test("with no file, new writes a starter once", async () => {
  const repo = gitRepo({ "package-lock.json": "{}" });
  expect((await repo.dwp(["new"])).stdout).toContain("Next: dwp new plan.yaml");
  expect(repo.read("plan.yaml")).toContain("- npm ci");
  repo.write({ "plan.yaml": "mine" });
  expect([(await repo.dwp(["new"])).exitCode, repo.read("plan.yaml")]).toEqual([1, "mine"]);
});

test("a plan's words cannot steer the terminal, or pass for another term", async () => {
  const repo = gitRepo({ "plan.yaml": LEAST.replace("Slugify a title", '"x\\e[2J\\n  grants  none"') });
  await repo.dwp(["new", "plan.yaml"]);
  const { stdout } = await repo.dwp(["approve", "--by", "Zoë"]);
  expect(stdout).toContain("x\\u001b[2J");
  expect(stdout.match(/^ {2}grants/gm)).toHaveLength(1);
});

test.runIf(HAS_TERMINAL)("at a terminal, no records nothing and yes is recorded as confirmed", async () => {
  const repo = gitRepo({ "plan.yaml": LEAST });
  await repo.dwp(["new", "plan.yaml"]);
  const answer = (reply) => atTerminal(repo, ["approve", "--by", "Zoë"], [reply]);
  expect([(await answer("n")).exitCode, repo.has(JOURNAL)]).toEqual([1, false]);
  expect((await answer("y")).stdout).toMatch(/may change.*\[y\/N\].*by Zoë\./s);
});

test("a plan without a file is sent to adopt, which writes one", async () => {
  const { repo, dir } = await approvedPlan();
  expect((await repo.dwp(["approve", "--by", "Zoë"])).stderr).toContain("dwp adopt");
  expect(await repo.json(["adopt"])).toMatchObject({ kind: "unchanged", file: `${dir}/plan.yaml` });
  expect(repo.git("status", "--porcelain")).toBe("");
});
