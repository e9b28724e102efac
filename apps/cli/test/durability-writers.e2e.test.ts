import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { listDir } from "@dwp/io";
import { buildSync } from "esbuild";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { scratchDir, until } from "#kit/sandbox.ts";
import { expectUnbrokenSequence, expectVerified, note } from "./durability.ts";

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** A script that works on the plan in `dir` through the libraries, as an addon would. */
function addon(body: string) {
  const outfile = join(scratchDir(), "addon.cjs");
  const contents = `import { appendRaw } from "@dwp/ledger";
    import { transact } from "@dwp/ledger/internal";
    (async (dir, name) => { ${body} })(...process.argv.slice(2));`;
  buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    outfile,
    bundle: true,
    platform: "node",
    conditions: ["dwp-source"],
  });
  return (...args: string[]) => background(process.execPath, [outfile, ...args]);
}

function background(program: string, args: string[]) {
  const running = execa(program, args, { reject: false });
  onTestFinished(() => void running.kill("SIGKILL"));
  return running;
}

/** A plan whose lock is held by a process that appends once its stdin closes. */
async function heldPlan() {
  const plan = await approvedPlan();
  const holder = addon(`await transact({ dir }, {}, async ({ append }) => {
    console.log("holding");
    await new Promise((resolve) => process.stdin.on("end", resolve).resume());
    append({ type: "observation", statement: "from the holder", trust: "asserted" });
  }).catch((error) => console.error(error.code))`)(plan.dir);
  await new Promise((resolve) => holder.stdout.once("data", resolve));
  return { ...plan, holder };
}

test("16 writers at once are all served, each with the seq that it was told", async () => {
  const { repo, events } = await approvedPlan();
  const told = await Promise.all(range(16).map((n) => repo.dwp(note(`writer ${n}`))));
  const seqOf = (n: number) => events().find(({ statement }) => statement === `writer ${n}`)?.seq;
  expect(told.map(({ stdout, stderr }) => `${stdout}${stderr}`)).toEqual(
    range(16).map((n) => `OK: appended observation seq ${seqOf(n)}`),
  );
  expectUnbrokenSequence(events());
  await expectVerified(repo);
});

test("12 processes append 20 events each: all 240 are there once, in sequence", async () => {
  const { repo, dir, events } = await approvedPlan();
  const writer = addon(`for (let n = 0; n < 20; n++)
    await appendRaw({ dir }, { type: "observation", payload: { statement: name + " " + n, trust: "asserted" } })`);
  const results = await Promise.all(range(12).map((n) => writer(dir, `w${n}`)));
  expect(results.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual(range(12).map(() => [0, ""]));
  const statements = events()
    .slice(1)
    .map(({ statement }) => statement);
  expect(statements).toHaveLength(240);
  for (const w of range(12))
    expect(statements.filter((text) => text.startsWith(`w${w} `))).toEqual(
      range(20).map((n) => `w${w} ${n}`),
    );
  expectUnbrokenSequence(events());
  await expectVerified(repo);
});

test("two processes break one dead lock at once: one recovers it, and both are served", async () => {
  const { repo, dir, events, holder } = await heldPlan();
  const breaker =
    addon(`const writing = appendRaw({ dir, warn: console.error }, { type: "observation", payload: { statement: name, trust: "asserted" } });
    console.log("queued"); await writing`);
  const breakers = [breaker(dir, "one"), breaker(dir, "two")];
  await Promise.all(breakers.map(({ stdout }) => new Promise((resolve) => stdout.once("data", resolve))));
  holder.kill("SIGKILL");
  const reports = (await Promise.all(breakers)).map(({ stderr }) => stderr);
  expect(reports.sort()).toEqual(["", expect.stringContaining(`pid:${holder.pid}`)]);
  expect(events().map(({ seq }) => seq)).toEqual([1, 2, 3]);
  await expectVerified(repo);
});

test("while the holder is suspended, reads answer and writers name it; once forced out, it writes nothing", async () => {
  const { repo, events, holder } = await heldPlan();
  process.kill(holder.pid as number, "SIGSTOP");
  expect(await repo.json(["status"])).toMatchObject({ complete: false });
  await expectVerified(repo);
  expect(await repo.dwp([...note("waits"), "--wait", "0.1"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`another writer holds the plan lock: dwp pid:${holder.pid} `),
  });

  expect(await repo.dwp([...note("forced"), "--force"])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("by force"),
  });
  process.kill(holder.pid as number, "SIGCONT");
  holder.stdin.end();
  expect((await holder).stderr).toBe("lock_lost");
  expect(events().map(({ statement }) => statement)).toEqual([undefined, "forced"]);
});

test("an empty lock folder, a garbage owner file and a torn last line are each recovered from and reported", async () => {
  const { repo, dir, journal, events } = await approvedPlan();
  const mishaps = [
    [() => mkdirSync(`${dir}/.ledger.lock`), /lock that named no owner/],
    [() => repo.write({ [`${dir}/.ledger.lock/owner.json`]: '{"pid' }), /owner file was unreadable/],
    [() => appendFileSync(journal, '{"seq":4,"ty'), /torn last line was moved to damaged/],
  ] as const;
  for (const [mishap, report] of mishaps) {
    mishap();
    expect(await repo.dwp(note("next"))).toMatchObject({
      exitCode: 0,
      stderr: expect.stringMatching(report),
    });
  }
  expect(events().map(({ type }) => type)).toEqual([
    "approval",
    "observation",
    "observation",
    "journal_repair",
    "observation",
  ]);
  expect(listDir(`${dir}/damaged`).map((name) => repo.read(`${dir}/damaged/${name}`))).toEqual([
    '{"seq":4,"ty',
  ]);
  await expectVerified(repo);
});

describe.skipIf(spawnSync("python3", ["--version"]).status !== 0)(
  "a Python writer that follows the reference's protocol",
  () => {
    const python = (...args: string[]) =>
      background("python3", [
        join(import.meta.dirname, "../../../test-fixtures/doubles/lock-holder.py"),
        ...args,
      ]);

    test("is waited for, and its event comes first", async () => {
      const { repo, dir, events } = await approvedPlan();
      const holder = python(dir);
      await until(
        () => repo.has(`${dir}/.ledger.lock/owner.json`) && repo.read(`${dir}/.ledger.lock/owner.json`),
      );
      const queued = repo.dwp(note("from dwp"));
      expect((await repo.dwp([...note("impatient"), "--wait", "0"])).stderr).toContain(
        "another writer holds the plan lock: dwp-ledger/6.0 pid:",
      );
      holder.stdin.end();
      expect(await queued).toMatchObject({ exitCode: 0, stderr: "" });
      expect(events().map(({ statement }) => statement)).toEqual([undefined, "from python", "from dwp"]);
      await expectVerified(repo);
    });

    test("respects our lock while we live, and breaks it once we are dead", async () => {
      const { dir, holder } = await heldPlan();
      const attempt = () => {
        const writer = python(dir);
        writer.stdin.end();
        return writer;
      };
      expect(await attempt()).toMatchObject({ exitCode: 1, stderr: `held by dwp pid:${holder.pid}` });
      holder.kill("SIGKILL");
      await holder;
      expect(await attempt()).toMatchObject({ exitCode: 0 });
    });
  },
);
