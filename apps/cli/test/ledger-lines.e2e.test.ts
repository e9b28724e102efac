import { sha256 } from "@dwp/wire";
import { expect, test } from "vitest";
import { approvedPlan, draftContract, PLAN_NAME } from "#kit/plan.ts";
import { gitRepo } from "#kit/sandbox.ts";

const PLAN = `.dwp/plans/${PLAN_NAME}`;
const LOG = "gates/T-a/004-grep-ok-src-a.txt.log";
const TASKS = [{ id: "a" }, { id: "b", after: ["a"], evidence: ["asserted"] }];

/** Hashes and the checkout's place differ from run to run. */
const steady = (text, repo) => text.replaceAll(repo.root, "<root>").replace(/\b[0-9a-f]{12}\b/g, "<hex>");

test("each verb of the ledger prints the standard's result line, with its exit code", async () => {
  const repo = gitRepo({ "src/a.txt": "ok" }).write({
    [`${PLAN}/README.md`]: "# Plan\n",
    ".dwp/r1.json": JSON.stringify(draftContract({ tasks: TASKS })),
    ".dwp/r2.json": JSON.stringify(draftContract({ tasks: [TASKS[0]] })),
  });
  const materialized = `OK: materialized ${PLAN_NAME} contract <hex> (manifest, contract, approval seq 1)`;
  const amend = "amend --contract .dwp/r2.json --authority Ada --note less --human-note .gitignore";
  const gate = "--task T-a --criterion AC-a";
  for (const [line, exitCode, stdout] of [
    ["materialize --contract .dwp/r1.json", 0, materialized],
    ["materialize --contract .dwp/r1.json", 0, `${materialized} — resumed an interrupted materialization`],
    ["start --task T-b", 3, ""],
    ["start --task T-a", 0, "OK: task_start T-a at seq 3 (starting fingerprint <hex>, clean)"],
    [`reuse ${gate}`, 1, "NO EVIDENCE for fingerprint <hex>"],
    [`gate ${gate}`, 0, `RAN: exit 0, seq 4 (fingerprint <hex>, log ${LOG})`],
    [`gate ${gate}`, 0, `REUSED: exit 0 (fingerprint <hex>, log ${LOG})`],
    [`reuse ${gate}`, 0, `EVIDENCE exit 0 log ${LOG} seq 4`],
    ["complete --task T-a", 0, "OK: T-a criteria satisfied: AC-a"],
    ["start --task T-b", 0, "OK: task_start T-b at seq 6 (starting fingerprint <hex>, clean)"],
    ["complete --task T-b", 4, ""],
    [
      "signoff --criterion AC-b --authority Ada --evidence-path README.md",
      0,
      "OK: signoff AC-b by Ada at seq 8 (asserted: a human claim, never executed)",
    ],
    [
      'append --type observation --trust asserted --json {"statement":"x"}',
      0,
      "OK: appended observation seq 9",
    ],
    [amend, 0, "OK: amended to revision 2 contract <hex> (approval recorded; criteria re-evidenced: AC-b)"],
    [amend, 0, "OK: the live contract (revision 2) already is this draft - nothing to amend"],
    ["project", 0, "OK: state.json projected (1 tasks, 6 types)"],
    [
      "roll",
      0,
      `OK: journal archived to <root>/${PLAN}/journal-archive-000001-000011.ndjson (nothing deleted)`,
    ],
    ["roll", 1, ""],
  ]) {
    const result = await repo.dwp(["ledger", "--plan", PLAN, ...line.split(" ")]);
    expect([result.exitCode, steady(result.stdout, repo)], `${line}\n${result.stderr}`).toEqual([
      exitCode,
      stdout,
    ]);
  }
});

test("an amendment, or an append as a person, needs the human marker and keeps it", async () => {
  const { repo, events } = await approvedPlan({ files: { "consent.txt": "I agree." } });
  repo.write({ ".dwp/r2.json": JSON.stringify(draftContract({ contract: { title: "Second" } })) });
  const marker = `human authority marker: note consent.txt sha256:${sha256("I agree.").slice(0, 16)}`;
  for (const line of [
    'append --type observation --actor-kind human --trust asserted --json {"statement":"x"}',
    "amend --contract .dwp/r2.json --authority Ada --note why",
  ]) {
    const args = ["ledger", ...line.split(" ")];
    const before = events();
    expect(await repo.dwp(args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("human-authority marker"),
    });
    expect(events()).toEqual(before);
    await repo.json([...args, "--human-note", "consent.txt"]);
    expect(events().at(-1)).toMatchObject({
      actor: { kind: "human" },
      note: expect.stringContaining(marker),
    });
  }
});
