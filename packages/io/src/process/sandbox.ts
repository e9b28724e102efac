/* Confining a process with `srt`, the sandbox runtime: Seatbelt on macOS, bubblewrap on Linux. */
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { isProgram } from "../files/read.ts";

/** A confined process may read all but what is hidden. It may write and reach only what is listed. Paths are absolute. */
export interface Sandbox {
  readonly writable: readonly string[];
  /** Exceptions inside what is writable. */
  readonly readOnly?: readonly string[] | undefined;
  readonly hidden?: readonly string[] | undefined;
  /** Exceptions inside what is hidden. */
  readonly visible?: readonly string[] | undefined;
  /** Such as `example.com`, `*.example.com` or `example.com:8443`. */
  readonly hosts: readonly string[];
  /** Where package managers and compilers keep what they would in the home folder. By default, nowhere that lasts. */
  readonly cache?: string | undefined;
}

/** The part of a sandbox that does not depend on where the process works. */
export type Confinement = Pick<Sandbox, "hosts" | "hidden">;

interface Start {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** They would decide what runs outside the sandbox, as part of `srt` itself. They are set again inside. */
const FOR_INSIDE_ONLY = ["PATH", "NODE_OPTIONS"];
const CACHE_VARIABLES = {
  npm_config_cache: "npm",
  pnpm_config_store_dir: "pnpm",
  pnpm_config_cache_dir: "pnpm-cache",
  YARN_CACHE_FOLDER: "yarn",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  GOCACHE: "go-build",
  GOMODCACHE: "go-mod",
  CARGO_HOME: "cargo",
};
/** srt sends these past its proxy, which is the only way out. */
const NEARBY_HOST = /^(localhost|127\.|10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.)/;

/**
 * The sandbox of a process that works in this checkout. Git's own folder stays as it is, because dwp's git, which is not
 * confined, would run what is put there. `DWP_BUILD_DIRS` lists what a workspace keeps beside its checkout, its cache first.
 */
export function sandboxAround(cwd: string, env: NodeJS.ProcessEnv, confinement: Confinement): Sandbox {
  const top = topOf(cwd) ?? cwd;
  const beside = env.DWP_BUILD_DIRS?.split(delimiter).filter((dir) => isAbsolute(dir)) ?? [];
  for (const dir of beside) mkdirSync(dir, { recursive: true });
  const readOnly = [join(top, ".git"), join(cwd, ".dwp")].filter((path) => existsSync(path));
  return { ...confinement, writable: [top, ...beside], readOnly, cache: beside[0] };
}

function topOf(dir: string): string | undefined {
  if (existsSync(join(dir, ".git"))) return dir;
  return dirname(dir) === dir ? undefined : topOf(dirname(dir));
}

/** Calls `run` with a command that runs `start` inside `srt`. The process gets a temporary folder of its own. */
export async function confined<T>(
  start: Start,
  sandbox: Sandbox,
  run: (start: Start) => Promise<T>,
): Promise<T> {
  const folders = (start.env.PATH ?? "")
    .split(delimiter)
    .filter(
      (folder) => isAbsolute(folder) && !sandbox.writable.some((own) => `${folder}/`.startsWith(`${own}/`)),
    );
  const srt = folders.map((folder) => join(folder, "srt")).find(isProgram);
  if (!srt) throw sandboxUnavailable("srt is not on PATH");

  if (tmpdir().startsWith("/dev/"))
    throw sandboxUnavailable(
      `it has a /dev of its own, and so cannot see ${tmpdir()}`,
      "Set TMPDIR to another folder.",
    );
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "dwp-srt-")));
  const [temporary, settings, script] = [join(dir, "tmp"), join(dir, "settings.json"), join(dir, "start.sh")];
  try {
    mkdirSync(temporary);
    writeFileSync(settings, JSON.stringify(settingsOf(sandbox, temporary)));
    writeFileSync(script, scriptOf(start, { ...sandbox, cache: sandbox.cache ?? temporary }));
    const env = {
      ...start.env,
      PATH: folders.join(delimiter),
      NODE_OPTIONS: undefined,
      CLAUDE_CODE_TMPDIR: temporary,
    };
    // srt fills the folder that it starts in with empty stand-ins for files such as .bashrc, which would pass for work.
    return await run({ command: [srt, "--settings", settings, "--", "/bin/sh", script], cwd: dir, env });
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function sandboxUnavailable(cause: string, next?: string): Refusal {
  const tools =
    process.platform === "darwin" ? "brew install ripgrep" : "apt-get install bubblewrap socat ripgrep";
  return new Refusal({
    code: "sandbox_unavailable",
    message: `The plan asks for a sandbox, which cannot start here: ${cause}.`,
    next: next ?? `Install it: npm install -g @anthropic-ai/sandbox-runtime && ${tools}`,
  });
}

function settingsOf(
  { writable, readOnly = [], hidden = [], visible = [], hosts }: Sandbox,
  temporary: string,
): object {
  const literally = (paths: readonly string[]): object[] => paths.map((path) => ({ path, literal: true }));
  return {
    network: { allowedDomains: [...new Set(hosts)], deniedDomains: [] },
    filesystem: {
      allowWrite: literally([...writable, temporary]),
      denyWrite: literally(readOnly),
      denyRead: literally(hidden),
      allowRead: literally(visible),
    },
  };
}

function scriptOf({ command, cwd, env }: Start, { hosts, cache = "" }: Sandbox): string {
  return [
    ...Object.entries(CACHE_VARIABLES).map(
      ([name, folder]) => `export ${name}=${shellWord(join(cache, folder))}`,
    ),
    // Go would make its cache read-only, and the workspace could then not be deleted.
    'export GOFLAGS="$GOFLAGS -modcacherw"',
    ...FOR_INSIDE_ONLY.flatMap((name) => (env[name] ? `export ${name}=${shellWord(env[name])}` : [])),
    ...(hosts.some((host) => NEARBY_HOST.test(host)) ? ["unset NO_PROXY no_proxy"] : []),
    `cd ${shellWord(cwd)} && exec ${command.map(shellWord).join(" ")}\n`,
  ].join("\n");
}
