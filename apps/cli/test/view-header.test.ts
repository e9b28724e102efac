import { sha256 } from "@dwp/wire";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";

test("a view names the contract and the snapshot that it shows, and the journal has its digest", async () => {
  const { repo, dir, events, open } = await approvedPlan();
  await repo.json(["views", "render", "--view", "tasks"]);
  const [view, snapshot] = [repo.read(`${dir}/views/tasks.md`), sha256(repo.read(`${dir}/state.json`))];
  const [approval, rendered] = events();
  expect(view.split("\n").slice(0, 3)).toEqual([
    `<!-- dwp-view: tasks | contract:${open().contractId.slice(0, 16)} | snapshot:${snapshot.slice(0, 16)} | rendered-at:${approval.ts} -->`,
    "",
    "# Task table",
  ]);
  expect(rendered).toMatchObject({ snapshot_digest: snapshot, digests: { tasks: sha256(view) } });
});
