import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox, scratchDir, WORKSPACE } from "#kit/sandbox.ts";

const PLAN = "drill/.dwp/plans/PLAN_001_table_of_contents";

test("the demo tells its story with real commands, and touches nothing of the user's", async () => {
  const [place, home, temp] = [new Sandbox(), scratchDir(), scratchDir()];
  const env = { HOME: home, XDG_STATE_HOME: home, TMPDIR: temp, DWP_PLAN: "/elsewhere", DWP_DEPTH: "1" };
  const { exitCode, stdout, stderr } = await place.dwp(["demo", "--dir", "drill"], { env });

  expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
  expect(stdout).toMatch(
    /'hello,-world!'.*REFUSED.*T-slug is done.*hands off.*by handover from ada.*Done and verified/s,
  );
  expect(stdout).toMatch(/scripted-spare accepts the handoff packet of scripted-1.*T-link asks T-unique/s);
  expect(stdout).toMatch(/Done and verified.*Landed 4 commits on main/s);
  expect(place.read(/for a browser: (.*)/.exec(stdout)[1])).toContain("table of contents");
  const [, quoted] = /```text\n(.*?)\n```/s.exec(readFileSync(join(WORKSPACE, "README.md"), "utf8"));
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(quoted.split("\n")));
  expect([readdirSync(home), readdirSync(temp)]).toEqual([[], []]);

  const { epochs, packets, gates } = JSON.parse(place.read(`${PLAN}/analysis_results/drill.json`));
  expect(epochs.map(({ via }) => via)).toEqual(["claim", "handover", "release"]);
  expect(packets.map(({ reason, status }) => `${reason} ${status}`)).toEqual([
    "capacity_critical accepted",
    "lead_handover accepted",
  ]);
  expect(gates.filter(({ log }) => place.has(`${PLAN}/analysis_results/${log}`))).toHaveLength(6);
  expect((await place.dwp(["verify", "--complete"], { cwd: place.path("drill") })).exitCode).toBe(0);
});

test("the demo overwrites nothing", async () => {
  const place = new Sandbox().write({ "mine/plan.yaml": "mine" });
  const { exitCode, stderr } = await place.dwp(["demo", "--dir", "mine"]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("not an empty folder")]);
  expect(readdirSync(place.path("mine"))).toEqual(["plan.yaml"]);
});
