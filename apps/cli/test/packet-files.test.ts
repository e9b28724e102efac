import { acceptPacket, writePacket } from "@dwp/handoff";
import { amend } from "@dwp/ledger";
import { sha256 } from "@dwp/wire";
import { expect, test } from "vitest";
import { approvedPlan, draftDocument, PLAN_NAME } from "#kit/plan.ts";

const intent = { task: "T-a", reason: "capacity_low", next: ["finish it"], from: { pane: "ada" } };

test("an acceptance is a file beside the untouched packet, and show and HANDOFF.md tell of it", async () => {
  const { repo, ref, dir } = await approvedPlan();
  const path = `${dir}/${(await writePacket(ref, { intent, cwd: repo.root })).path}`;
  const bytes = repo.read(path);
  expect(await repo.json(["handoff", "show", "--pending"])).toMatchObject({
    packet: intent,
    path,
    status: "pending",
  });

  await repo.json(["handoff", "accept", "--pane", "bo", "--by", "local:w1:p2"]);
  expect(repo.read(path)).toBe(bytes);
  expect(JSON.parse(repo.read(path.replace(/json$/, "accepted.json")))).toMatchObject({
    by: "local:w1:p2",
    packet_sha256: sha256(bytes),
  });
  expect(repo.read(`${dir}/analysis_results/handoff/HANDOFF.md`)).toMatch(
    new RegExp(`^# Handoff — ${PLAN_NAME} T-a \\(accepted\\)\n.*This file is data`, "s"),
  );
});

test("a packet is refused to an unnamed caller, and once the contract has been amended", async () => {
  const { repo, ref } = await approvedPlan();
  await writePacket(ref, { intent, cwd: repo.root });
  const accept = (successor) => acceptPacket(ref, { cwd: repo.root, successor });
  await expect(accept(undefined)).rejects.toMatchObject({
    kind: "denied",
    next: expect.stringContaining("--pane"),
  });
  await amend(ref, {
    draft: draftDocument({ contract: { title: "Second" } }),
    authority: "Ada",
    reason: "Better.",
  });
  await expect(accept("bo")).rejects.toThrow("is not the live contract");
});
