import { isJsonObject, type JsonObject, stringOf } from "@dwp/wire";
import { parseIfValid } from "@dwp/wire/schema";
import { firstIn, type ProjectFolder, upwardsFrom } from "./folder.ts";
import type { ExampleTask, Toolchain } from "./toolchain.ts";

const MANAGERS = {
  pnpm: { lockfiles: ["pnpm-lock.yaml"], frozen: "pnpm install --frozen-lockfile", exec: "pnpm exec" },
  yarn: { lockfiles: ["yarn.lock"], frozen: "yarn install --frozen-lockfile", exec: "yarn" },
  bun: { lockfiles: ["bun.lock", "bun.lockb"], frozen: "bun install --frozen-lockfile", exec: "bunx" },
  npm: { lockfiles: ["package-lock.json", "npm-shrinkwrap.json"], frozen: "npm ci", exec: "npx" },
};
type Manager = keyof typeof MANAGERS;
const MANAGER_NAMES = Object.keys(MANAGERS) as Manager[];

/** The usual names of each script, the likeliest first. */
const SCRIPTS = {
  test: ["test", "test:ci", "test:unit", "test:run"],
  lint: ["lint", "lint:ci", "lint:check"],
  types: ["typecheck", "type-check", "check-types", "check:types", "test:types", "types:check"],
};
/** npm's placeholder, and scripts that never end or that rewrite files. */
const NO_CHECK = /no test specified|(^|\s)(--(watch|watchAll|fix|write)|(vitest|jest) (watch|dev))(?=\s|$)/;

export function node(folder: ProjectFolder): Toolchain | undefined {
  const { manager, lockfile, root } = managerOf(folder);
  const source = firstIn(folder, "package.json") ?? (root === folder ? lockfile : undefined);
  if (!source) return undefined;
  const manifest = manifestIn(folder);
  const scripts = fieldsOf(manifest.scripts);
  const needs = { ...fieldsOf(manifest.dependencies), ...fieldsOf(manifest.devDependencies) };
  const script = (names: readonly string[]): string | undefined => {
    const name = names.find((one) => typeof scripts[one] === "string" && !NO_CHECK.test(scripts[one]));
    return name && `${manager} run ${name}`;
  };
  const { exec } = MANAGERS[manager];
  const isTyped = "typescript" in needs && firstIn(folder, "tsconfig.json") !== undefined;
  // A `test` script often lints and checks types first.
  const testAlsoRuns = (pattern: RegExp): boolean =>
    script(["test"]) !== undefined && pattern.test(String(scripts.test));
  const types = script(SCRIPTS.types) ?? (isTyped ? `${exec} tsc --noEmit` : undefined);
  const unlocked = manager === "npm" ? "npm install --no-package-lock" : `${manager} install`;
  return {
    source,
    setup: lockfile ? frozenInstall(manager, root) : Object.keys(needs).length > 0 ? unlocked : undefined,
    test: script(SCRIPTS.test),
    lint: testAlsoRuns(/(?<![\w:-])lint(?![\w:-])/) ? undefined : script(SCRIPTS.lint),
    types: testAlsoRuns(/\b(tsc|type-?check)\b/) ? undefined : types,
    example: (name): ExampleTask => {
      const runner = ["vitest", "jest", "mocha", "ava"].find((one) => one in needs);
      const ending = isTyped ? "ts" : "js";
      const test = `test/${name}.test.${ending}`;
      const run = runner ? `${exec} ${runner === "vitest" ? "vitest run" : runner}` : "node --test";
      return { source: `src/${name}.${ending}`, test, check: `${run} ${test}` };
    },
  };
}

/** The nearest folder that names a manager or holds a lockfile decides. A name outweighs a stray lockfile. */
function managerOf(folder: ProjectFolder): { manager: Manager; lockfile?: string; root: ProjectFolder } {
  for (const root of upwardsFrom(folder)) {
    const lockfileOf = (name: Manager): string | undefined => firstIn(root, ...MANAGERS[name].lockfiles);
    const named = stringOf(manifestIn(root).packageManager)?.split("@")[0];
    const manager = MANAGER_NAMES.find((name) => name === named) ?? MANAGER_NAMES.find(lockfileOf);
    if (manager) return { manager, lockfile: lockfileOf(manager), root };
  }
  return { manager: "npm", root: folder };
}

function frozenInstall(manager: Manager, root: ProjectFolder): string {
  const isNewYarn = manager === "yarn" && /^__metadata:/m.test(root.read("yarn.lock"));
  return isNewYarn ? "yarn install --immutable" : MANAGERS[manager].frozen;
}

function manifestIn(folder: ProjectFolder): JsonObject {
  return parseIfValid(folder.read("package.json"), isJsonObject) ?? {};
}

function fieldsOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}
