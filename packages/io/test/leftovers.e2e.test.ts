import { describe, expect, test } from "vitest";
import { daemon, gone, pidIn } from "#kit/daemons.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { tryGit } from "../src/entries/git.ts";
import { endProcessTree, isProcessAlive, runProcess } from "../src/entries/process.ts";
import { liveProcesses } from "../src/process/table.ts";
import { child } from "./child.ts";

const run = (command: string, more = "") =>
  `io.runProcess({ command: ${JSON.stringify(command)}, cwd: ".", ${more} })`;
/** The arguments of a git that never ends, and puts the pid of its child in a file. */
const hang = (file: string) => ["-c", `alias.hang=!echo $$ > ${file}; exec sleep 300`, "hang"];
const hungGit = (file: string) =>
  `io.tryGit(".", ${JSON.stringify(hang(file))}).catch(({ code }) => console.log(code))`;
const childrenOf = (pid: number) => liveProcesses().filter(({ parent }) => parent === pid);

describe("a daemon", () => {
  test("ends with the run that started it, and with no other", async () => {
    const box = new Sandbox();
    const stop = new AbortController();
    const other = runProcess({
      command: `${daemon("other")}; sleep 300`,
      cwd: box.root,
      signal: stop.signal,
    });
    const others = await pidIn(box, "other");
    await runProcess({ command: daemon("pid"), cwd: box.root });
    expect([await pidIn(box, "pid"), others].map((pid) => isProcessAlive(pid))).toEqual([false, true]);
    stop.abort();
    await other;
    expect(isProcessAlive(others)).toBe(false);
  });

  test.each([
    ["are killed outright", "diesWithUs: true", "kill -9 $PPID"],
    ["crash", "onStdout: () => process.exit(1)", "echo"],
  ])("ends when we %s", async (_, option, last) => {
    const box = new Sandbox();
    await child(run(`${daemon("pid")}; ${last}; sleep 300`, option), box.root);
    await gone(await pidIn(box, "pid"));
  });

  test("of a nested run carries the outer tag, whatever environment that run was given", async () => {
    const box = new Sandbox();
    const inner = run(`${daemon("pid")}; kill -9 $PPID`, "env: { PATH: process.env.PATH }");
    const outer = `io.runProcess({ command: [process.execPath, process.argv[1], "inner"], cwd: "." })`;
    await child(`await (process.argv[2] ? ${inner} : ${outer})`, box.root);
    expect(isProcessAlive(await pidIn(box, "pid"))).toBe(false);
  });

  test("is found by another process from the tag alone, and by no part of one", async () => {
    const box = new Sandbox();
    const onSpawn = `onSpawn: (_, tag) => { fs.writeFileSync("tag", tag); process.kill(process.pid, "SIGKILL") }`;
    await child(run(daemon("pid"), onSpawn), box.root);
    const pid = await pidIn(box, "pid");
    await endProcessTree(undefined, box.read("tag").slice(0, -2));
    expect(isProcessAlive(pid)).toBe(true);
    await endProcessTree(undefined, box.read("tag"));
    expect(isProcessAlive(pid)).toBe(false);
  });

  test("that we detach on purpose outlives us, and the run that we are part of", async () => {
    const box = new Sandbox();
    const inner = `io.startDetached(["sleep", "300"], { cwd: ".", env: process.env }).then((pid) => fs.writeFileSync("pid", String(pid)))`;
    const outer = `io.runProcess({ command: [process.execPath, process.argv[1], "inner"], cwd: ".", diesWithUs: true })`;
    await child(`await (process.argv[2] ? ${inner} : ${outer})`, box.root);
    expect(isProcessAlive(await pidIn(box, "pid"))).toBe(true);
  });
});

test("the group is ended where the process table cannot be read", async () => {
  const box = new Sandbox();
  const blind = `fs.readdirSync = () => { throw new Error("denied") }; require("child_process").spawnSync = () => ({});`;
  const command = `trap "echo > asked" TERM; (trap "" TERM; exec sleep 300) & echo $! > pid; echo; wait`;
  const stop = "signal: stop.signal, onStdout: () => stop.abort()";
  await child(`${blind} const stop = new AbortController(); await ${run(command, stop)}`, box.root);
  await gone(await pidIn(box, "pid"));
  expect(box.has("asked")).toBe(true);
});

describe("a git that hangs", () => {
  test("ends on its signal, which is no answer", async () => {
    const repo = gitRepo();
    const stop = new AbortController();
    const asking = tryGit(repo.root, hang("pid"), { signal: stop.signal });
    const pid = await pidIn(repo, "pid");
    stop.abort();
    await expect(asking).rejects.toMatchObject({ code: "interrupted" });
    expect(isProcessAlive(pid)).toBe(false);
  });

  test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)("ends on %s, and git works on", async (signal) => {
    const repo = gitRepo();
    const save = `io.git(".", ["commit", "--allow-empty", "-m", "saved"])`;
    const lead = child(`io.catchInterruption(); await ${hungGit("pid")}; await ${save}`, repo.root);
    const pid = await pidIn(repo, "pid");
    lead.kill(signal);
    expect(await lead).toMatchObject({ exitCode: 0, stdout: "interrupted" });
    expect([isProcessAlive(pid), repo.git("log", "-1", "--format=%s")]).toEqual([false, "saved"]);
  });

  test("after Ctrl-C is given up too", async () => {
    const interrupt = `const caught = io.catchInterruption(); process.kill(process.pid, "SIGINT");
      while (!caught.aborted) await new Promise(setImmediate);`;
    expect((await child(`${interrupt} await ${hungGit("pid")}`, gitRepo().root)).stdout).toBe("interrupted");
  });

  test.each([
    ["a lead", "io.catchInterruption();"],
    ["a quick command", ""],
  ])("dies with %s that is killed outright, and all share one lifeline", async (_, start) => {
    const repo = gitRepo();
    const us = child(`${start} ${hungGit("a")}; ${hungGit("b")}`, repo.root);
    const pids = [await pidIn(repo, "a"), await pidIn(repo, "b")];
    await expect.poll(() => childrenOf(Number(us.pid)), { timeout: 60_000 }).toHaveLength(3);
    us.kill("SIGKILL");
    await Promise.all(pids.map(gone));
  });
});

test("a quick command starts nothing but its git", async () => {
  // Time stands still, so that git is quick on a busy machine too.
  const spy = `const cp = require("child_process"), { spawn } = cp; globalThis.setTimeout = () => {};
    cp.spawn = (program, ...rest) => (console.log(program), spawn(program, ...rest));`;
  expect((await child(`${spy} await io.headOf(".")`, gitRepo().root)).stdout).toBe("git");
});
