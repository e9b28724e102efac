/* A lead and its lanes that work by hand, in and outside Herdr. */
import { chmodSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { delegablePlan, scripted } from "#kit/delegation.ts";
import { herdrDouble } from "#kit/herdr.ts";
import { Sandbox } from "#kit/sandbox.ts";

const HAND_OFF = "handoff write --task a --reason capacity_low --next finish";

async function byHand(options = {}) {
  const plan = await delegablePlan({}, options);
  const dwp = (line: string) => plan.repo.dwp(line.split(" "), { env: plan.env });
  return { ...plan, dwp };
}

/** The lead is w1:p1, and w1:p2 is its lane and successor. */
async function inHerdr() {
  const idle = { state: "idle" } as const;
  const herdr = herdrDouble({ "local:w1:p1": idle, "local:w1:p2": idle, "local:w1:p3": idle });
  const bin = new Sandbox().write({ herdr: '#!/bin/sh\necho "$@" >> "$0.calls"\n' });
  chmodSync(bin.path("herdr"), 0o755);
  const plan = await byHand({ addon: "herdr", env: { ...herdr.env, PATH: `${bin.root}:${herdr.env.PATH}` } });
  await plan.dwp("lead claim --pane w1:p1 --succession w1:p2 --lanes w1:p2");
  return { ...plan, herdr, closings: () => (bin.has("herdr.calls") ? bin.read("herdr.calls") : "") };
}

test("the author of a waiting packet may not go on, and a successor with little room is warned", async () => {
  const low = { ...scripted("true"), capacity: ["echo", '{"headroom_pct": 20}'] };
  const { dwp } = await byHand({ accounts: [low] });
  await dwp("start a --pane ada");
  await dwp(`${HAND_OFF} --pane ada`);
  for (const line of [
    "start a",
    "done a",
    "ledger gate --task T-a --criterion AC-a",
    "ledger complete --task T-a",
  ]) {
    const { exitCode, stdout, stderr } = await dwp(`${line} --pane ada`);
    expect([exitCode > 0, stdout + stderr], line).toEqual([
      true,
      expect.stringContaining("dwp handoff accept"),
    ]);
  }
  const warned = { exitCode: 0, stderr: expect.stringContaining("capacity_low: 20%") };
  expect(await dwp("handoff accept --pane bo")).toMatchObject(warned);
  expect(await dwp("lead claim --pane bo")).toMatchObject(warned);
  expect((await dwp("start a --pane bo")).exitCode).toBe(0);
});

test("--plan REPO/ID names a plan of another repository, by its path or its name", async () => {
  const { repo, ref } = await byHand();
  const other = new Sandbox(repo.path("../other"));
  other.git("init", "-q");
  for (const named of [`${repo.root}/1`, `${basename(repo.root)}/${basename(ref.dir)}`])
    expect((await other.dwp(["status", "--plan", named])).stdout).toContain("T-a");
  expect((await other.dwp(["status", "--plan", `${repo.root}/7`])).exitCode).not.toBe(0);
});

test("in Herdr a lane's messages reach the lead's pane, in the lanes' words, and two open asks depose it", async () => {
  const { dwp, herdr } = await inHerdr();
  expect((await dwp("message notify lead hello --pane w1:p2")).stderr).toContain("begins with one of");
  await dwp("message notify lead done --pane w1:p2");
  await dwp("message ask lead there? --pane w1:p2");
  expect(herdr.screenOf("local:w1:p1")).toMatch(
    /notice from local:w1:p2.*\ndone\n.*dwp message reply \w+.*there\?/s,
  );

  const takeOver = () => dwp("lead takeover --pane w1:p2 --reason silent --ask-timeout 0");
  expect((await takeOver()).exitCode).toBe(4);
  herdr.setPane("local:w1:p1", { state: "blocked", screen: "permission" });
  expect(await dwp("message ask lead there? --pane w1:p2")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("waits in the inbox"),
  });
  expect((await takeOver()).stdout).toContain("took over");
});

test("a lane's packet names the lead, and its pane is closed on acceptance unless it is at work or no lane", async () => {
  const { dwp, herdr, closings } = await inHerdr();
  const handOff = async (from, to) => {
    await dwp(`${HAND_OFF} --pane ${from}`);
    return JSON.parse((await dwp(`handoff accept --pane ${to} --format json`)).stdout).packet;
  };
  await handOff("w1:p3", "w1:p2");
  herdr.setPane("local:w1:p2", { state: "working" });
  await handOff("w1:p2", "w1:p3");
  expect(closings()).toBe("");
  herdr.setPane("local:w1:p2", { state: "idle" });
  expect(await handOff("w1:p2", "w1:p3")).toMatchObject({ lead: "local:w1:p1", epoch: 1 });
  expect(closings()).toBe("pane close w1:p2\n");
});
