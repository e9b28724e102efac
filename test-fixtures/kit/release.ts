import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import type { TestProject } from "vitest/node";
import { findProgram } from "./programs.ts";

export interface Release {
  /** A fresh clone of what is committed, installed and built. */
  clone: string;
  /** The tester's environment, which reaches their registry, with no pnpm and a global prefix of its own. */
  env: NodeJS.ProcessEnv;
  /** The arguments of `npx` that run the pinned pnpm. */
  pnpm: string[];
  packages: Record<string, { manifest: ReturnType<typeof manifestIn>; tarball: string }>;
}

declare module "vitest" {
  interface ProvidedContext {
    release: Release;
  }
}

/** The packaging suite's global setup: packs every package once, the way docs/reference/packages.md says to. */
export default async function packRelease(project: TestProject) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "dwp-release-")));
  const clone = join(dir, "clone");
  const env = envWithoutPnpm(dir);
  await execa("git", ["clone", "-q", fileURLToPath(new URL("../..", import.meta.url)), clone]);
  const pnpm = ["-y", manifestIn(clone).packageManager];
  await execa("npx", [...pnpm, "release:pack"], { cwd: clone, env, extendEnv: false });
  project.provide("release", { clone, env, pnpm, packages: packagesIn(clone) });
  return () => rmSync(dir, { recursive: true, force: true });
}

export const manifestIn = (dir: string) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

function packagesIn(clone: string) {
  const dirs = ["packages", "apps"].flatMap((group) =>
    readdirSync(join(clone, group)).map((name) => join(clone, group, name)),
  );
  return Object.fromEntries(
    dirs.map(manifestIn).map((manifest) => {
      const file = `${manifest.name.replace("@dwp/", "dwp-")}-${manifest.version}.tgz`;
      return [manifest.name, { manifest, tarball: join(clone, "tarballs", file) }];
    }),
  );
}

function envWithoutPnpm(dir: string) {
  // These may share a folder with pnpm, and every such folder leaves the PATH.
  const bin = join(dir, "bin");
  mkdirSync(bin);
  for (const name of ["node", "npm", "npx", "git"]) symlinkSync(String(findProgram(name)), join(bin, name));
  const folders = String(process.env.PATH)
    .split(delimiter)
    .filter((folder) => !findProgram("pnpm", folder) && !folder.includes("node_modules/.bin"));
  const isFromRunner = (name: string) => /^(p?npm_|PNPM_|NODE_PATH$)/.test(name) && !/registry$/.test(name);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isFromRunner(name))),
    PATH: [bin, ...folders].join(delimiter),
    npm_config_prefix: dir,
  };
}
