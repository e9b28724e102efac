import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { Sandbox, scratchDir, until, WORKSPACE } from "#kit/sandbox.ts";
import { captureProcess, isProcessAlive, processStartMark, runProcess } from "../src/entries/process.ts";
import { mayHaveStartedSince } from "../src/process/table.ts";
import { child } from "./child.ts";

/** Starts a grandchild that ignores SIGTERM and holds stdout, and goes on once it has written its pid. */
const STUBBORN = `sh -c 'trap "" TERM; echo $$ > pid; exec sleep 300' & until [ -s pid ]; do sleep 0.01; done`;
const grandchildOf = (box: Sandbox) => until(() => box.has("pid") && Number(box.read("pid")));

test.each([
  ["exit 3", { exitCode: 3, missing: false }],
  ["kill -9 $$", { exitCode: -9 }],
  ["cat; echo out; echo err >&2", { exitCode: 0, stdout: "out\n", stderr: "err\n" }],
  [["echo", "$HOME; *"], { stdout: "$HOME; *\n" }],
  [["no-such-program"], { exitCode: 127, missing: true }],
  [["/dev/null"], { exitCode: 126 }],
])("%j gives %j", async (command, result) => {
  expect(await captureProcess({ command, cwd: scratchDir() })).toMatchObject(result);
});

test("input arrives whole, or may be left unread, and env is the whole environment", async () => {
  const options = { cwd: scratchDir(), input: "é".repeat(500_000), env: { ONLY: "this" } };
  expect((await captureProcess({ ...options, command: "cat" })).stdout).toBe(options.input);
  expect((await captureProcess({ ...options, command: ["env"] })).stdout).toMatch(
    /^ONLY=this\nDWP_PROCESS_TAGS=\S+\n$/,
  );
});

test("one module starts every process", () => {
  const sources = ["packages/*/src/*", "apps/*/src/*"];
  expect(new Sandbox(WORKSPACE).git("grep", "-lP", "^(?!import type).*child_process", "--", ...sources)).toBe(
    "packages/io/src/process/spawn.ts",
  );
});

test("a missing folder is not a missing program", async () => {
  await expect(runProcess({ command: ["true"], cwd: `${scratchDir()}/gone` })).rejects.toThrow(
    /folder .* does not exist/,
  );
});

test("a timeout gives 124", async () => {
  expect(await runProcess({ command: "sleep 300", cwd: scratchDir(), timeoutSeconds: 0.05 })).toMatchObject({
    exitCode: 124,
    timedOut: true,
  });
});

describe("a grandchild that ignores SIGTERM and holds stdout is gone", () => {
  test("after a normal exit", async () => {
    const box = new Sandbox();
    expect(await captureProcess({ command: `${STUBBORN}; echo last`, cwd: box.root })).toMatchObject({
      exitCode: 0,
      stdout: "last\n",
    });
    expect(isProcessAlive(await grandchildOf(box))).toBe(false);
  });

  test("after an abort, even in a session of its own", async () => {
    const box = new Sandbox();
    const controller = new AbortController();
    const script = `require("child_process").spawn("sh", ["-c", process.argv[1]], { detached: true, stdio: "inherit" })`;
    const run = runProcess({
      command: [process.execPath, "-e", script, `${STUBBORN}; wait`],
      cwd: box.root,
      signal: controller.signal,
    });
    const pid = await grandchildOf(box);
    controller.abort();
    expect(await run).toMatchObject({ aborted: true, timedOut: false });
    expect(isProcessAlive(pid)).toBe(false);
  });

  test("after a callback throws", async () => {
    const box = new Sandbox();
    const onStdout = () => {
      throw new Error("disk full");
    };
    await expect(runProcess({ command: `${STUBBORN}; echo; wait`, cwd: box.root, onStdout })).rejects.toThrow(
      "disk full",
    );
    expect(isProcessAlive(await grandchildOf(box))).toBe(false);
  });

  test("after we crash", async () => {
    const box = new Sandbox();
    await child(
      `io.runProcess({ command: ${JSON.stringify(`${STUBBORN}; echo; wait`)}, cwd: ".", onStdout: () => process.exit(1) })`,
      box.root,
    );
    const pid = await grandchildOf(box);
    await until(() => !isProcessAlive(pid));
  });
});

test("a daemon that is kept, and holds our pipes, does not hang the run", async () => {
  const script = `const daemon = require("child_process").spawn("sleep", ["300"], { detached: true, stdio: "inherit" });
    daemon.unref(); console.log(daemon.pid)`;
  const { exitCode, stdout } = await captureProcess({
    command: [process.execPath, "-e", script],
    cwd: scratchDir(),
    keepsDaemons: true,
  });
  process.kill(Number.parseInt(stdout, 10));
  expect(exitCode).toBe(0);
});

test("a zombie is dead, and a start mark tells processes apart", async () => {
  const parent = spawn("sh", ["-c", "sleep 0.1 & echo $!; exec sleep 300"]);
  onTestFinished(() => void parent.kill());
  const zombie = Number(String(await once(parent.stdout, "data")));
  await until(() => !isProcessAlive(zombie));
  expect(process.kill(zombie, 0)).toBe(true);
  expect([isProcessAlive(process.pid), isProcessAlive(0)]).toEqual([true, false]);
  expect(processStartMark(process.pid)).toBe(processStartMark(process.pid));
  expect(processStartMark(zombie)).not.toBe(processStartMark(1));
});

test("a process that began later keeps the machine from counting as quiet", async () => {
  const mark = processStartMark(process.pid);
  const later = spawn("sleep", ["300"]);
  onTestFinished(() => void later.kill());
  await once(later, "spawn");
  expect(mayHaveStartedSince(mark)).toBe(true);
  expect(mayHaveStartedSince(processStartMark(later.pid))).toBe(true);
  expect(mayHaveStartedSince(undefined)).toBe(true);
});
