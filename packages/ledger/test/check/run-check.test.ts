import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { isProcessAlive } from "@dwp/io/process";
import { describe, expect, test } from "vitest";
import { SCENARIOS } from "#kit/../runners/scenarios.js";
import { Sandbox, until } from "#kit/sandbox.ts";
import { type CheckRequest, runCheck } from "../../src/check/run-check.ts";

function run(box: Sandbox, command: string, more: Partial<CheckRequest> = {}) {
  const logPath = box.path("logs/check.log");
  return runCheck({
    command,
    cwd: box.root,
    logPath,
    timeoutSeconds: 100,
    env: process.env,
    silent: false,
    ...more,
  });
}

test("the log has the standard's layout and keeps any bytes", async () => {
  const box = new Sandbox();
  await run(box, "echo err >&2; printf 'a\\377\\000\\r\\n'; exit 3", { heading: "$ check" });
  expect(readFileSync(box.path("logs/check.log"), "latin1")).toBe(
    "$ check\n\n--- stdout ---\na\xff\0\r\n\n--- stderr ---\nerr\n\n--- exit 3 ---\n",
  );
  expect(readdirSync(box.path("logs"))).toEqual(["check.log"]);
});

test("one error among thousands of passes is in the tail, without its colour", async () => {
  const result = await run(
    new Sandbox(),
    "printf '\\033[31mboom\\033[0m\\n' >&2; seq -f 'ok %g' 5000; exit 1",
  );
  expect(result.exitCode).toBe(1);
  expect(result.tail).toMatch(/ok 5000\nboom$/);
  expect(result.tail.length).toBeLessThan(500);
});

test("an empty pass is exit 125, and the log says why", async () => {
  const box = new Sandbox();
  expect(await run(box, "cat")).toMatchObject({
    exitCode: 125,
    reason: expect.stringContaining("printed nothing"),
  });
  expect(box.read("logs/check.log")).toMatch(/dwp: The check exited 0.*\n--- exit 125 ---\n$/);
});

test("expect must match, over lines and colour, wherever in a long output it is", async () => {
  const box = new Sandbox();
  const command = "seq 60000; printf '\\033[32mall\\033[0m\\ngood\\n'; seq 120000";
  expect((await run(box, command, { expect: "^all\\ngood$" })).exitCode).toBe(0);
  expect(await run(box, command, { expect: "perfect" })).toMatchObject({
    exitCode: 125,
    reason: expect.stringContaining("/perfect/"),
  });
  expect((await run(box, "echo 1..0", { expect: "1" })).exitCode).toBe(125);
});

test("a timeout is exit 124", async () => {
  expect(await run(new Sandbox(), "sleep 600", { timeoutSeconds: 0.1 })).toMatchObject({
    exitCode: 124,
    timedOut: true,
  });
});

test("an interrupted check never passes, and its grandchild is gone", async () => {
  const box = new Sandbox();
  const stop = new AbortController();
  const command = "trap 'exit 0' TERM; sleep 600 & echo $! > pid; mkdir started; wait";
  const running = run(box, command, { signal: stop.signal });
  await until(() => readdirSync(box.root).includes("started"));
  stop.abort();
  const result = await running;
  expect(result.aborted).toBe(true);
  expect(result.exitCode).not.toBe(0);
  await until(() => !isProcessAlive(Number(box.read("pid"))));
});

test("result caches are off, and the user's own Go flags are kept", async () => {
  const box = new Sandbox().write({ goenv: "GOFLAGS=-tags=db\n" });
  const env = { PATH: process.env.PATH, GOENV: box.path("goenv") };
  const { tail } = await run(box, "echo $TURBO_FORCE $NX_SKIP_NX_CACHE $GOFLAGS", { env });
  expect(tail).toBe("true true -tags=db -count=1 -test.v=true");
});

describe("live", () => {
  test.for([
    ["node", "node --test nested.test.mjs", "node --test --test-name-pattern=typo nested.test.mjs"],
    ["bats", "bats -f 'adds 1' pass.bats", "bats skip.bats"],
    ["tap", "perl pass.t", "perl none.t"],
  ])("%s passes with a test and fails without", async ([runner, real, empty], { skip }) => {
    skip(spawnSync(real.split(" ")[0], ["--version"]).status !== 0, `${runner} is not installed`);
    const box = new Sandbox().write(SCENARIOS[runner].files);
    const env = { ...process.env, NODE_TEST_CONTEXT: "child-v8" };
    expect((await run(box, real, { env })).exitCode).toBe(0);
    expect((await run(box, empty, { env })).exitCode).toBe(125);
  });
});

test("an expect that backtracks ends with the timeout, or when the check is interrupted", async () => {
  const slow = { expect: "^(\\w+\\s*)+ passed$" };
  const command = "echo Ran all of the integration test suites without any failures today.; mkdir -p ran";
  expect(await run(new Sandbox(), command, { ...slow, timeoutSeconds: 1 })).toMatchObject({
    exitCode: 124,
    timedOut: true,
  });

  const [box, stop] = [new Sandbox(), new AbortController()];
  const running = run(box, command, { ...slow, signal: stop.signal });
  await until(() => box.has("ran"));
  stop.abort();
  expect(await running).toMatchObject({ aborted: true, exitCode: expect.toSatisfy((code) => code !== 0) });
});

test("bash runs it, and the user's own shell settings do not", async () => {
  const box = new Sandbox().write({ activate: "A=1", startup: "exit 0" });
  const env = { ...process.env, BASH_ENV: box.path("startup"), SHELLOPTS: "noexec" };
  const result = await run(box, "source ./activate; set -o pipefail; echo $A; false | cat", {
    shell: "bash",
    env,
  });
  expect(result).toMatchObject({ exitCode: 1, tail: "1" });
});

test("without bash it runs in sh", async () => {
  expect((await run(new Sandbox(), "echo ran", { shell: "bash", env: { PATH: "/nowhere" } })).tail).toBe(
    "ran",
  );
});

test("it runs in its folder with its variables, which cannot turn a cache back on", async () => {
  const box = new Sandbox().write({ "-web app/here": "" });
  const variables = { URL: `localhost:\${PORT}/$PORT`, PRICE: "$$5 `x`", TURBO_FORCE: "false" };
  const more = { folder: "-web app", variables, env: { ...process.env, PORT: "81" } };
  expect((await run(box, "echo $(ls) $URL $PRICE $TURBO_FORCE", more)).tail).toBe(
    "here localhost:81/81 $5 `x` true",
  );
  expect((await run(box, "echo a; echo b", { folder: "missing" })).exitCode).toBe(1);
});

test("a quiet policy lets a program be silent, but not a test runner", async () => {
  const box = new Sandbox().write({ "a.test.js": "" });
  expect((await run(box, "node -e 'process.exit(0)'", { quiet: true })).exitCode).toBe(0);
  expect((await run(box, "node -e 'process.exit(0)'")).exitCode).toBe(125);
  expect((await run(box, "node --test >/dev/null", { quiet: true })).exitCode).toBe(125);
});
