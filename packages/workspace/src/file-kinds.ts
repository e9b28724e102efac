/* What a file's name says about it. These decide only what is worth a word or a copy, never what is merged. */
import { posix } from "node:path";

const CACHE =
  /(^|\/)(node_modules|\.?venv|site-packages|__pycache__|[^/]+\.egg-info|\.(pytest|mypy|ruff)_cache|\.(tox|nox|turbo|next|nuxt|gradle|cache|parcel-cache)|target|CMakeFiles|\.build|_build)(\/|$)|\.(pyc|o|obj|a|so|dylib|class|tsbuildinfo)$|(^|\/)\.(DS_Store|coverage|eslintcache)$/;
const BUILD_OUTPUT = /(^|\/)(build|dist|out|bin|obj|coverage|htmlcov|cmake-build-[^/]*)\//;
const SOURCE =
  /[^/]\.([cm]?[jt]sx?|pyi?|go|rs|[ch](pp|xx)?|cc|java|kts?|scala|swift|cs|rb|php|exs?|lua|sh|sql|proto|graphql|vue|svelte|html|s?css|json|ya?ml|toml|xml|csv|tsv|md|rst|txt)$/;
const MANIFEST =
  /(^|\/)(.+\.lockb?|.+[-.]lock\.(json|ya?ml)|npm-shrinkwrap\.json|package\.json|pnpm-workspace\.yaml|pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|go\.(mod|sum|work)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|.*\.gradle(\.kts)?|gradle\.lockfile|\.gitmodules)$/;

/** Installed or compiled: a tool can make it again. */
export const isCache = (name: string): boolean => CACHE.test(name);

/** It declares dependencies. A new one is an input of `setup`, though no run of `setup` has read it yet. */
export const isManifest = (name: string): boolean => MANIFEST.test(name);

export const isDotenv = (name: string): boolean => /(^|\/)\.env[^/]*$/.test(name);

/** Of the files that git ignores, those that somebody may have written by hand. */
export function mayBeHandwritten(name: string): boolean {
  return !isCache(name) && (!BUILD_OUTPUT.test(name) || SOURCE.test(name));
}

/** `siblings` are the names in its folder: beside `a.ts`, `a.js` is a compiler's. */
export function looksLikeSource(name: string, siblings: readonly string[]): boolean {
  const own = posix.basename(name);
  const isCompiled = siblings.some((other) => other !== own && stemOf(other) === stemOf(own));
  return SOURCE.test(name) && !BUILD_OUTPUT.test(name) && !isCompiled;
}

export const isPlanRecord = (name: string, prefix: string): boolean =>
  [".dwp/", `${prefix}.dwp/`].some((folder) => `${name}/`.startsWith(folder));

const stemOf = (file: string): string => file.replace(/(?<=.)\..*/, "");
