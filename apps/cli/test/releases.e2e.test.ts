/* What a release stored must open, whole, in every later one. `write.sh` beside the plans says how they were made. */
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { gitRepo, WORKSPACE } from "#kit/sandbox.ts";

const RELEASES = join(WORKSPACE, "test-fixtures/data/releases");
const PLAN = ".dwp/plans/PLAN_001_stored_plan";

function stored(version) {
  const repo = gitRepo();
  cpSync(join(RELEASES, version), repo.root, { recursive: true });
  return repo.commit();
}

describe.each(readdirSync(RELEASES).filter((name) => /^\d/.test(name)))(
  "the plan that %s wrote",
  (version) => {
    test("verifies, and tells all that it told then", async () => {
      const repo = stored(version);
      const snapshot = repo.read(`${PLAN}/state.json`);
      expect(await repo.json(["verify", "--rerun"])).toMatchObject({ ok: true, plans: [{ done: 2 }] });
      expect(await repo.json(["status"])).toMatchObject({
        revision: 2,
        tasks: [{ state: "done" }, { state: "done" }, { state: "blocked" }],
        budget: [{ limit: 30 }],
      });
      await repo.json(["ledger", "project"]);
      expect(repo.read(`${PLAN}/state.json`)).toBe(snapshot);

      const told = async (...args) => (await repo.dwp(args, { reject: true })).stdout;
      expect(await told("approve", "--by", "Example", "--dry-run")).toContain("matches revision 2");
      expect(await told("pool", "list")).toMatch(/first.*second/s);
      expect(await told("delegate", "list")).toMatch(/T-lane\.1.*T-lane\.2/s);
      await told("report");
      expect(repo.read(`${PLAN}/report.md`)).toMatch(/usage.limit.*Write fine.*Which word\?/s);
    });

    test("can be run to its end, under a new epoch", async () => {
      const repo = stored(version);
      await repo.json(["answer", "Use ok"]);
      await repo.json(["pool", "add", "first", "--kind", "command", "--", "sh", "-c", "echo ok >src/asked"]);
      await repo.json(["pool", "remove", "second"]);
      expect(await repo.dwp(["run"])).toMatchObject({ exitCode: 0 });
      expect((await repo.json(["lead", "show"])).epoch).toBeGreaterThan(2);
      expect((await repo.json(["verify", "--complete"])).ok).toBe(true);
    });
  },
);
