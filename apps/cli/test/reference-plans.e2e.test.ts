import { appendFileSync, cpSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describePublished, PUBLISHED, publishedSchema } from "#kit/published.ts";
import { Sandbox } from "#kit/sandbox.ts";

const CASES = ["a-v7-happy-path", "b-v6-plan", "c-amended", "d-unicode-numbers"];

/** Where dwp answers otherwise on purpose: case, then step, then our exit code. */
const DIFFERENCES = {
  "c-amended": {
    8: 0, // amending to the live contract is a no-op, as in later releases of the reference
    11: 0, // likewise
    16: 0, // the gate before it ran again, where the reference replayed voided evidence
  },
};

const caseDir = (name) => join(PUBLISHED, "plans", name);
const planOf = (name) => readdirSync(caseDir(name)).find((entry) => entry.startsWith("PLAN_"));

function prepare(repo, { op, path, text, count }) {
  if (op === "write") repo.write({ [path]: text });
  if (op === "append") appendFileSync(repo.path(path), text);
  if (op === "drop_last_bytes") truncateSync(repo.path(path), statSync(repo.path(path)).size - count);
  if (op === "baseline") {
    repo.git("init", "-q");
    repo.commit("baseline");
  }
}

describePublished("plans that the reference wrote", () => {
  test.each(CASES)("%s: project writes the reference's state.json byte for byte", async (name) => {
    const repo = new Sandbox();
    const plan = `.dwp/plans/${planOf(name)}`;
    cpSync(join(caseDir(name), planOf(name)), repo.path(plan), { recursive: true });
    const expected = repo.read(`${plan}/state.json`);
    repo.write({ [`${plan}/state.json`]: "{}" });

    expect((await repo.dwp(["ledger", "--plan", plan, "project"])).exitCode).toBe(0);
    expect(repo.read(`${plan}/state.json`)).toBe(expected);
  });

  test.each(CASES)(
    "%s: its steps give the same exit codes, and files that its schemas accept",
    async (name) => {
      const repo = new Sandbox();
      const plan = `.dwp/plans/${planOf(name)}`;
      const steps = JSON.parse(readFileSync(join(caseDir(name), "steps.json"), "utf8"));
      for (const [index, step] of steps.entries()) {
        for (const action of step.before ?? []) prepare(repo, action);
        const { exitCode, stdout, stderr } = await repo.dwp(["ledger", ...step.argv]);
        const expected = DIFFERENCES[name]?.[index] ?? step.exit_code;
        expect
          .soft(exitCode, `step ${index}: ${step.argv.slice(2, 6).join(" ")}\n${stdout}${stderr}`)
          .toBe(expected);
      }

      const generation = name.includes("v6") ? "v6" : "v7";
      const read = (file) => JSON.parse(repo.read(`${plan}/${file}`));
      const events = repo.read(`${plan}/journal.ndjson`).trim().split("\n");
      expect(
        events.map((line) => JSON.parse(line)).flatMap(publishedSchema(`journal-event-${generation}`)),
      ).toEqual([]);
      expect(publishedSchema(`plan-contract-${generation}`)(read("contract.json"))).toEqual([]);
      expect(publishedSchema(`plan-manifest-${generation}`)(read("manifest.json"))).toEqual([]);
      expect(publishedSchema("plan-snapshot-v6")(read("state.json"))).toEqual([]);
      for (const file of ["contract.json", "manifest.json"]) {
        expect(repo.read(`${plan}/${file}`)).toBe(
          readFileSync(join(caseDir(name), planOf(name), file), "utf8"),
        );
      }
    },
  );
});
