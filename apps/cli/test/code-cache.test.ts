import { chmodSync, chownSync, cpSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { CLI, Sandbox } from "#kit/sandbox.ts";

const CACHE = ".cache/dwp/next.v8";

/** A plan, and a user with an empty home and an installation of their own. */
async function user() {
  const { repo } = await approvedPlan();
  const home = new Sandbox();
  cpSync(dirname(CLI), home.path("dist"), { recursive: true });
  const next = async (env = {}) => {
    const options = { cwd: repo.root, env: { HOME: home.root, ...env } };
    const { stdout, stderr } = await execa(process.execPath, [home.path("dist/dwp.cjs"), "next"], options);
    return stdout + stderr;
  };
  /** A save replaces the file, so an unchanged inode means that the cache was used. */
  const inode = () => statSync(home.path(CACHE)).ino;
  return { repo, home, next, inode };
}

test("a frequent command saves its compiled code once, and renews it when it is old", async () => {
  const { home, next, inode } = await user();
  const answer = await next();
  const first = inode();
  expect(await next()).toBe(answer);
  expect(inode()).toBe(first);
  utimesSync(home.path(CACHE), 0, 0);
  expect(await next()).toBe(answer);
  expect(inode()).not.toBe(first);
});

test("a command is cached whatever flags stand before or inside its name", async () => {
  const { repo, home } = await user();
  const env = { HOME: home.root };
  await repo.dwp(["--format", "json", "ledger", "--plan", "1", "project"], { env, reject: true });
  expect(home.has(CACHE.replace("next", "ledger-project"))).toBe(true);
});

test("a program that changed, even at equal length, never runs the code of the old one", async () => {
  const { home, next } = await user();
  expect(await next()).toContain("Next: ");
  const program = "dist/commands/next.cjs";
  home.write({ [program]: home.read(program).replaceAll("Next: ", "Then: ") });
  expect(await next()).toContain("Then: ");
});

test.each([
  ["is damaged", (home) => home.write({ [CACHE]: readFileSync(home.path(CACHE)).fill(7, 5000, 9000) })],
  ["others may write", (home) => chmodSync(home.path(CACHE), 0o666)],
  ["lies in a folder that others may write", (home) => chmodSync(home.path(".cache/dwp"), 0o777)],
  ...(process.getuid() === 0 ? [["another user owns", (home) => chownSync(home.path(CACHE), 1, 1)]] : []),
])("a cache that %s is not used", async (_, spoil) => {
  const { home, next, inode } = await user();
  const answer = await next();
  spoil(home);
  const spoilt = inode();
  expect(await next()).toBe(answer);
  expect(inode()).not.toBe(spoilt);
});

test("code that V8 rejects is compiled again", async () => {
  const { next, inode } = await user();
  const answer = await next();
  const first = inode();
  expect(await next({ NODE_OPTIONS: "--disallow-code-generation-from-strings" })).toBe(answer);
  expect(inode()).not.toBe(first);
});

test("racing commands, and those with no usable home, all answer alike and leave no litter", async () => {
  const { repo, home, next } = await user();
  const homes = [home.root, home.root, home.root, "", "/dev/null", home.path("absent")];
  const answers = await Promise.all(homes.map((HOME) => next({ HOME })));
  expect(new Set(answers).size).toBe(1);
  expect(readdirSync(home.path(".cache/dwp"))).toEqual(["next.v8"]);
  expect([repo.has(".cache"), home.has("absent")]).toEqual([false, false]);
});
