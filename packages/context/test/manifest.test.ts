import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { amend, openPlan } from "@dwp/ledger";
import { handoffAccepted } from "@dwp/ledger/internal";
import { resourceFold } from "@dwp/resources";
import { prettyJson, sha256 } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { disagreements } from "#kit/agreement.ts";
import { draftDocument } from "#kit/plan.ts";
import { describePublished, PUBLISHED, publishedSchema } from "#kit/published.ts";
import { Sandbox } from "#kit/sandbox.ts";
import {
  accountingOf,
  contextFold,
  contextManifest,
  freshnessOf,
  manifestMarkdown,
  pruneManifest,
} from "../src/index.ts";
import { saveManifest } from "../src/internal.ts";
import { inputsFingerprint } from "../src/surface.ts";
import { pair, referenceRun, samplePlan } from "./plan.ts";

const touching = (...touches) => ({ tasks: [{ id: "a", touches }], files: { "src/a.txt": "ok" } });

test("the same records give the same bytes, in another place and without the cache", async () => {
  const plan = await samplePlan(touching("src/"));
  await plan.start();
  await plan.gate();
  const copy = new Sandbox();
  cpSync(plan.repo.root, copy.root, { recursive: true });
  const dir = plan.dir.replace(plan.repo.root, copy.root);
  rmSync(join(dir, ".cache"), { recursive: true, force: true });
  expect(prettyJson(await contextManifest({ dir }, "T-a"))).toBe(prettyJson(await plan.manifest()));
});

describe("the touched surface", () => {
  test("expands folders, but not globs, git's files or the plan's", async () => {
    const plan = await samplePlan(touching(".", "src/*.txt"));
    const { files, widen_discovery } = (await plan.manifest()).touched_surface;
    expect(files).toEqual({ ".gitignore": expect.any(String), "src/a.txt": sha256("ok"), "src/*.txt": null });
    expect(widen_discovery).toBe(true);
  });

  test("reads nothing outside the repository", async () => {
    const outside = new Sandbox().write({ "secret.txt": "x" });
    const plan = await samplePlan(
      touching("src", "../near.txt", outside.path("secret.txt"), "door", "door/secret.txt"),
    );
    plan.repo.write({ "../near.txt": "x" });
    symlinkSync(outside.root, plan.repo.path("door"));
    symlinkSync(outside.root, plan.repo.path("src/door"));
    symlinkSync(outside.path("secret.txt"), plan.repo.path("src/link.txt"));
    await plan.record({ type: "task_start", task: "T-a" }, referenceRun(0, { evidence_path: "../near.txt" }));

    const { touched_surface, evidence } = await plan.manifest();
    expect(Object.entries(touched_surface.files).filter(([, hash]) => hash)).toEqual([
      ["src/a.txt", sha256("ok")],
    ]);
    expect(evidence).toMatchObject([{ pointer_resolves: false }]);
  });
});

describe("freshness", () => {
  test("has the standard's fingerprint", () => {
    expect(inputsFingerprint("abc", { "a.txt": null })).toBe(
      "78886a0ba28af4c0bdf4b279f179b537b2d5c6b8a337e2122b41a478cf49c86c",
    );
  });

  test("survives new events and other files, but not a change to a touched file", async () => {
    const plan = await samplePlan(touching("src/a.txt"));
    const manifest = await plan.manifest();
    await plan.observe("noted");
    plan.repo.write({ "src/b.txt": "" });
    expect(freshnessOf(plan.open(), "T-a", manifest.freshness)).toMatchObject({
      verdict: "fresh",
      reason: "",
    });
    plan.repo.write({ "src/a.txt": "changed" });
    expect(freshnessOf(plan.open(), "T-a", manifest.freshness).reason).toContain("never silently inherited");
    expect(() => freshnessOf(plan.open(), "T-a", manifest)).toThrow("stale by");
  });
});

test("an invariant is stale once a task has started after it", async () => {
  const plan = await samplePlan({ contract: { invariants: [{ id: "INV-x", statement: "It holds." }] } });
  const invariant = async () => (await plan.manifest()).repository_rules.invariants[0];
  expect(await invariant()).toMatchObject({ state: "unevaluated", seq: null });
  await plan.observe("INV-x: fail: it broke");
  expect(await invariant()).toMatchObject({ state: "fail", detail: "INV-x: fail: it broke" });
  await plan.start();
  expect((await invariant()).state).toBe("stale");
});

test("history loads only on a recorded handoff, or an amendment of the task", async () => {
  const contract = { scheduling: { handoff: { fresh_context: "always" } } };
  const plan = await samplePlan({ tasks: [{ id: "a" }, { id: "b" }], contract });
  const triggers = async (task) => (await plan.manifest(task)).history_triggers.map(({ trigger }) => trigger);
  await plan.start();
  expect(await triggers("T-a")).toEqual(["none"]);

  await plan.record(handoffAccepted.draft({ task: "T-a", packet: "p.json" }));
  const draft = draftDocument({ tasks: [{ id: "a" }, { id: "b", check: "grep fine src/b.txt" }], contract });
  await amend(plan.ref, { draft, authority: "tester", reason: "better" });
  expect(await triggers("T-a")).toEqual(["none", "handoff (fresh_context=always)"]);
  expect(await triggers("T-b")).toEqual(["none", "an amendment affects this task"]);
});

test("neither pruning nor Markdown hides a mandatory section, and a user's text opens none", async () => {
  const dependencies = [{ name: "db", kind: "external_system", detail: "x\n## Acceptance\n<!-- y" }];
  const manifest = await (await samplePlan({ contract: { dependencies } })).manifest();
  expect(pruneManifest(manifest, ["acceptance"]).message).toContain("cannot hide the acceptance or");

  const pruned = pruneManifest(manifest, ["acceptance", "authorization", "repository_rules"]);
  expect(pruned).toEqual({ ...manifest, history_triggers: undefined });
  const page = manifestMarkdown(pruned);
  for (const fact of [
    "allowed paths: src/",
    "granted: gate_command_exec",
    "dependency db",
    "\\<!-- y",
    "AC-a: open",
  ]) {
    expect(page).toContain(fact);
  }
  expect(page.match(/^## Acceptance/gm)).toHaveLength(1);
});

test("a saved manifest replaces an earlier one, and no file of the plan", async () => {
  const plan = await samplePlan();
  const text = prettyJson(await plan.manifest());
  const save = (name) => saveManifest(plan.open(), join(plan.dir, name), text);
  save("context/a.json");
  save("context/a.json");
  for (const name of ["manifest.json", "README.md", "contracts/contract.r2.json"]) {
    expect(() => save(name)).toThrow("belongs to the plan");
  }
});

test("accounting measures bytes, and estimates nothing from them", async () => {
  const plan = await samplePlan({ files: { "AGENTS.md": "é" } });
  const opened = openPlan(plan.ref, { folds: [contextFold, resourceFold] });
  const manifest_json = prettyJson(await plan.manifest()).length - 1;
  expect(await accountingOf(opened, { bundles: ["AGENTS.md", "absent"], cwd: plan.repo.root })).toMatchObject(
    {
      instruction_bytes: { bytes: { "AGENTS.md": 2, absent: null, manifest_json } },
      provider_tokens: { value: null, status: "missing" },
      cost_usd: { value: null, status: "missing" },
    },
  );
});

describePublished("the published schema", () => {
  const plain = (manifest) => JSON.parse(prettyJson(manifest));

  test("accepts the manifest of every task of the reference's plans", async () => {
    const check = publishedSchema("context-manifest-v6");
    const paths = readdirSync(join(PUBLISHED, "plans"), { recursive: true }).filter((path) =>
      /PLAN_\w+$/.test(path),
    );
    expect(paths).toHaveLength(4);
    for (const path of paths) {
      const dir = new Sandbox().path("PLAN_copy");
      cpSync(join(PUBLISHED, "plans", path), dir, { recursive: true });
      for (const { id } of openPlan({ dir }).contract.tasks) {
        expect(check(plain(await contextManifest({ dir }, id)))).toEqual([]);
      }
    }
  });

  test("accepts an exempt control, imported evidence and a run with no fingerprint, as ours does", async () => {
    const plan = await samplePlan({ tasks: [{ id: "a", evidence: ["imported", "observed"] }] });
    const imported = referenceRun(0, { trust: "imported" });
    await plan.record({ type: "task_start", task: "T-a" }, referenceRun(1), pair("PASS"), imported);
    const manifest = plain(await plan.manifest());
    expect(manifest.acceptance).toMatchObject([{ control_kind: "none", trust: "asserted" }]);
    expect(disagreements("context-manifest/v6", [manifest])).toEqual([]);
  });
});
