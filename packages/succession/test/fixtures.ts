import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { Sandbox, until } from "#kit/sandbox.ts";

const PLAN = ".dwp/plans/PLAN_001_demo";

export const planIn = (repo = new Sandbox()) => repo.write({ [`${PLAN}/README.md`]: "" }).path(PLAN);

/** An etcd URL under which no other test has keys. */
export const apart = (url: string) => (url.startsWith("etcd") ? `${url}/${randomUUID()}` : url);

export const codeOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => "allowed",
    (error) => error.code ?? error,
  );

/** Bundles `member.ts` once, and gives a function that starts it. */
export function memberProcesses() {
  let dir: string;
  beforeAll(() => {
    dir = mkdtempSync(join(tmpdir(), "dwp-member-"));
    const entryPoints = [fileURLToPath(new URL("member.ts", import.meta.url))];
    buildSync({
      entryPoints,
      outfile: join(dir, "member.cjs"),
      bundle: true,
      platform: "node",
      conditions: ["dwp-source"],
    });
  });
  afterAll(() => rmSync(dir, { recursive: true }));

  return (mode: string, planDir: string, name: string, url: string, ttlSeconds = 0) => {
    const args = [join(dir, "member.cjs"), mode, planDir, name, url, String(ttlSeconds)];
    const child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit"] });
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    const kill = async () => child.kill("SIGKILL") && (await once(child, "exit"));
    onTestFinished(async () => void (await kill()));
    const lines = () => output.split("\n").slice(0, -1);
    return {
      lines,
      kill,
      signal: (signal: "SIGSTOP" | "SIGCONT") => child.kill(signal),
      tell: (command: string) => child.stdin.write(`${command}\n`),
      /** Waits for the first line that begins so. */
      says: (start: string) =>
        until(() => lines().find((line) => line.startsWith(start) || line.startsWith("failed"))),
    };
  };
}
