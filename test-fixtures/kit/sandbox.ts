import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execa, type Options } from "execa";
import { onTestFinished, vi } from "vitest";
import { bundleCli } from "./bundle-cli.ts";

export const WORKSPACE = fileURLToPath(new URL("../..", import.meta.url));
/** Up to date in the tests of `apps/cli`. Elsewhere, call `bundleCli` first, as `Sandbox.dwp` does. */
export const CLI = join(WORKSPACE, "apps/cli/dist/dwp.cjs");

/** A folder that is removed when the test ends. */
export function scratchDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "dwp-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** Waits until `check` stops throwing and gives something truthy. */
export const until = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(
    async () => {
      const value = await check();
      if (!value) throw new Error(`still waiting for: ${check}`);
      return value;
    },
    { timeout: 90_000, interval: 20 },
  );

/** A folder with shortcuts for files, git and the built CLI. */
export class Sandbox {
  readonly root: string;

  /** The default path has a space, an apostrophe and an accent, so that every test meets them. */
  constructor(root = join(scratchDir(), "Zoë's repo")) {
    this.root = root;
    mkdirSync(root, { recursive: true });
  }

  path(...parts: string[]) {
    return resolve(this.root, ...parts);
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  read(name: string) {
    return readFileSync(this.path(name), "utf8");
  }

  has(name: string) {
    return existsSync(this.path(name));
  }

  git(...args: string[]) {
    return execFileSync("git", args, { cwd: this.root, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(message = "work") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  /** Runs the built CLI. Never rejects: assert on `exitCode`. The promise is also the live process. */
  dwp(args: string[], options: Options = {}) {
    bundleCli();
    const stdin = options.input === undefined ? "ignore" : "pipe";
    return execa(process.execPath, [CLI, ...args], { cwd: this.root, reject: false, stdin, ...options });
  }

  /** Runs the built CLI, which must succeed, and parses its JSON. */
  async json(args: string[], options: Options = {}) {
    const { stdout } = await this.dwp(["--format", "json", ...args], { ...options, reject: true });
    return JSON.parse(String(stdout));
  }
}

/** A git repository with these files in one commit, and plans ignored. */
export function gitRepo(files: Record<string, string | Uint8Array> = {}) {
  const repo = new Sandbox().write({ ".gitignore": ".dwp/*\n!.dwp/config.json\n", ...files });
  repo.git("init", "-q", "-b", "main");
  return repo.commit("baseline");
}
