import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname } from "node:path";
import { listDir } from "@dwp/io";
import { startTask } from "@dwp/ledger";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { CLI, type Sandbox } from "#kit/sandbox.ts";
import { expectVerified, gate, note, withFault } from "./durability.ts";

/** Under `ulimit -f` the kernel cuts a write short and fails the next, as it does on a full disk. */
const withSmallFiles = (repo: Sandbox, args: string[]) =>
  execa("sh", ["-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, CLI, ...args], {
    cwd: repo.root,
    reject: false,
  });

const refusal = (cause: string) => ({
  exitCode: 1,
  stderr: expect.stringMatching(`^ERROR: .*${cause}.*\nNext: .*$`),
});

test("an event that does not fit is refused, and leaves the journal as it was", async () => {
  const { repo, journal } = await approvedPlan();
  const before = repo.read(journal);
  expect(await withSmallFiles(repo, note("long ".repeat(2000)))).toMatchObject(
    refusal("journal.ndjson: the file size limit"),
  );
  expect(repo.read(journal)).toBe(before);
  expect(await repo.dwp(note("fits"))).toMatchObject({ exitCode: 0, stderr: "" });
});

test("a log that does not fit ends the check, and no run is recorded", async () => {
  const { repo, ref, dir, events } = await approvedPlan({ tasks: [{ id: "a", check: "yes" }] });
  await startTask(ref, { task: "T-a" });
  expect(await withSmallFiles(repo, gate())).toMatchObject(refusal("the file size limit"));
  expect([events().length, listDir(`${dir}/gates/T-a`)]).toEqual([2, []]);
  await expectVerified(repo);
});

test("a read-only plan refuses writers and still answers readers; a read-only .git stops nothing", async () => {
  const { repo, ref, dir, journal } = await approvedPlan({ files: { "src/a.txt": "no\n" } });
  await startTask(ref, { task: "T-a" });
  const home = dirname(repo.write({ "src/a.txt": "ok\n" }).root);
  cpSync(dirname(CLI), `${home}/cli`, { recursive: true });
  if (process.getuid?.() === 0) execFileSync("chown", ["-R", "65534", home]);
  const chmod = (mode: string, path: string) => void execFileSync("chmod", ["-R", mode, path]);
  const dwp = (args: string[]) =>
    execa(process.execPath, [`${home}/cli/dwp.cjs`, ...args], {
      cwd: repo.root,
      reject: false,
      env: { HOME: home, ...withFault("nobody") },
    });
  onTestFinished(() => chmod("u+w", home));

  const before = repo.read(journal);
  chmod("a-w", repo.root);
  for (const args of [note("no"), gate(), ["ledger", "roll"]])
    expect(await dwp(args)).toMatchObject(refusal("permission"));
  for (const args of [["status"], ["verify"]]) expect(await dwp(args)).toMatchObject({ exitCode: 0 });
  expect(repo.read(journal)).toBe(before);

  chmod("u+w", dir);
  expect(await dwp(gate())).toMatchObject({ exitCode: 0 });
  expect(await dwp(["ledger", "complete", "--task", "T-a"])).toMatchObject({ exitCode: 0 });
});
