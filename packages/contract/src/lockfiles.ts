/*
 * The lockfiles that dwp knows, by name alone. Paths are relative, and use forward slashes.
 * The policy's `lockfiles` gives this table its authority, so a row may be added but must not be widened.
 */

export interface Lockfile {
  readonly name: string;
  /** The names of the files that it is made from. `*.x` is any name with that ending. */
  readonly manifests: readonly string[];
  /** At a workspace's root, it also follows the manifests in the folders below. */
  readonly spansWorkspace: boolean;
  /** Run in its folder, this brings it in line with its manifests, and keeps the pinned versions where the tool can. */
  readonly command: string;
}

const NODE = ["package.json"];
const PYTHON = ["pyproject.toml"];

const LOCKFILES: readonly Lockfile[] = [
  workspace(
    "pnpm-lock.yaml",
    [...NODE, "pnpm-workspace.yaml"],
    "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts",
  ),
  workspace("package-lock.json", NODE, "npm install --package-lock-only --ignore-scripts"),
  workspace("npm-shrinkwrap.json", NODE, "npm install --package-lock-only --ignore-scripts"),
  workspace("yarn.lock", NODE, "yarn install --mode=update-lockfile"),
  workspace("bun.lock", NODE, "bun install --lockfile-only"),
  workspace("bun.lockb", NODE, "bun install --lockfile-only"),
  workspace("deno.lock", ["deno.json", "deno.jsonc", ...NODE], "deno install"),
  workspace("uv.lock", PYTHON, "uv lock"),
  workspace("poetry.lock", PYTHON, "poetry lock"),
  workspace("pdm.lock", PYTHON, "pdm lock --update-reuse"),
  workspace("pixi.lock", ["pixi.toml", ...PYTHON], "pixi lock"),
  single("Pipfile.lock", ["Pipfile"], "pipenv lock"),
  workspace("Cargo.lock", ["Cargo.toml"], "cargo update --workspace"),
  single("go.sum", ["go.mod"], "go mod tidy"),
  workspace("go.work.sum", ["go.work", "go.mod"], "go mod download"),
  workspace("Gemfile.lock", ["Gemfile", "*.gemspec"], "bundle lock"),
  single("composer.lock", ["composer.json"], "composer update --minimal-changes --no-install --no-scripts"),
  workspace("mix.lock", ["mix.exs"], "mix deps.get"),
  workspace("pubspec.lock", ["pubspec.yaml"], "dart pub get"),
  single("Package.resolved", ["Package.swift"], "swift package resolve"),
  single("Podfile.lock", ["Podfile"], "pod install"),
  single("gradle.lockfile", ["build.gradle", "build.gradle.kts"], "gradle dependencies --write-locks"),
  single("packages.lock.json", ["*.csproj", "*.fsproj"], "dotnet restore --force-evaluate"),
  single("conan.lock", ["conanfile.txt", "conanfile.py"], "conan lock create ."),
  single("flake.lock", ["flake.nix"], "nix flake lock"),
];

const BY_NAME = new Map(LOCKFILES.map((lockfile) => [lockfile.name, lockfile]));

export function lockfileAt(path: string): Lockfile | undefined {
  return BY_NAME.get(nameOf(path));
}

/** Whether `path` is a lockfile that is made from `manifest`. */
export function followsManifest(path: string, manifest: string): boolean {
  const lockfile = lockfileAt(path);
  if (!lockfile) return false;
  const name = nameOf(manifest);
  const isNamed = (one: string): boolean =>
    one.startsWith("*") ? name.endsWith(one.slice(1)) : name === one;
  return lockfile.manifests.some(isNamed) && reaches(path, lockfile, manifest);
}

/** Whether `other` locks the same dependencies already, as `pnpm-lock.yaml` does those of a new `package-lock.json`. */
export function isLockedBy(path: string, other: string): boolean {
  const [own, theirs] = [lockfileAt(path), lockfileAt(other)];
  if (!own?.spansWorkspace || !theirs || own === theirs) return false;
  return theirs.spansWorkspace && own.manifests[0] === theirs.manifests[0] && reaches(other, theirs, path);
}

function reaches(path: string, { spansWorkspace }: Lockfile, file: string): boolean {
  const [own, other] = [foldersOf(path), foldersOf(file)];
  if (!spansWorkspace) return own.join("/") === other.join("/");
  // A plan in a monorepo's subfolder knows the root as `../..`.
  if (stepsUp(own) === own.length) return stepsUp(other) <= own.length;
  return own.every((name, at) => name === other[at]);
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const stepsUp = (folders: readonly string[]): number => folders.filter((name) => name === "..").length;

function foldersOf(path: string): string[] {
  return path
    .split("/")
    .slice(0, -1)
    .filter((name) => name !== "." && name !== "");
}

function workspace(name: string, manifests: readonly string[], command: string): Lockfile {
  return { name, manifests, spansWorkspace: true, command };
}

function single(name: string, manifests: readonly string[], command: string): Lockfile {
  return { name, manifests, spansWorkspace: false, command };
}
