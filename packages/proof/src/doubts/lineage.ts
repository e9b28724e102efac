/* Follows a test from before the work to after it, through moves and renames. */
import { type Definition, definitionsIn, definitionsOf, isRenamed, squashed } from "../diff/definitions.ts";
import { changesCheck, type SplitChange } from "../diff/sides.ts";
import { SUITE_SEPARATOR, type TestResult } from "../reports/report.ts";

const IMPORT = /^\s*(import|from|use)\b.*$|^.*\brequire\(.*$/gm;

export class Lineage {
  readonly #old: readonly Definition[];
  readonly #now: readonly Definition[];
  /** The tests that only the run after the work has, and that no old test has been matched with yet. */
  readonly #unmatched: Set<TestResult>;

  constructor(work: readonly SplitChange[], newTests: readonly TestResult[]) {
    this.#old = definitionsOf(work, "before");
    this.#now = definitionsOf(work, "after");
    this.#unmatched = new Set(newTests);
  }

  /** The new test that a missing one has become. Each is given out once. */
  successorOf(test: TestResult): TestResult | undefined {
    const old = this.before(test);
    const matchers: ((other: TestResult) => boolean)[] = [
      (other) => other.name === test.name,
      (other) => leafOf(other) === leafOf(test),
      (other) => stemOf(other) === stemOf(test),
      (other) => {
        const now = this.after(other);
        return old !== undefined && now !== undefined && isRenamed(old, now);
      },
    ];
    for (const matches of matchers) {
      const found = [...this.#unmatched].find(matches);
      if (found && this.#unmatched.delete(found)) return found;
    }
    return undefined;
  }

  before(test: TestResult): Definition | undefined {
    return definitionOf(test, this.#old);
  }

  after(test: TestResult): Definition | undefined {
    return definitionOf(test, this.#now);
  }

  /** The tests that the old source has and the new one lacks or skips, for when no runner could list them. */
  dropped(): Definition[] {
    const live = this.#now.filter(({ isSkipped }) => !isSkipped);
    const added = live.filter(({ name }) => !this.#old.some((old) => old.name === name));
    return this.#old.filter(
      (old) =>
        !old.isSkipped &&
        !live.some(({ name }) => name === old.name) &&
        !added.some((now) => isRenamed(old, now)),
    );
  }
}

/** Whether all that the work does to the check is to add tests. */
export function onlyAddsTests(work: readonly SplitChange[]): boolean {
  return work.filter(changesCheck).every(({ path, before, withNewTests }) => {
    const known = new Set(definitionsIn(path, before).map(({ name }) => name));
    const added = definitionsIn(path, withNewTests).filter(({ name }) => !known.has(name));
    if (before === undefined) return added.length > 0;
    const rest = added.reduce(
      (text, test) => text.replace(test.text, ""),
      withNewTests?.replaceAll("\r", "") ?? "",
    );
    return squashed(rest.replace(IMPORT, "")) === squashed(before.replace(IMPORT, ""));
  });
}

function definitionOf(test: TestResult, definitions: readonly Definition[]): Definition | undefined {
  // The innermost name that the source has: a subtest or a parameter may be made at run time.
  for (const part of test.name.split(SUITE_SEPARATOR).reverse()) {
    const named = definitions.filter(({ name }) => name === part || part.startsWith(`${name}[`));
    if (named.length > 0) return named.find(({ path }) => isIn(path, test.file)) ?? named[0];
  }
  return undefined;
}

/** Whether `path` is what a runner calls `file`: a path, a Python module or class, or a Go package. */
export function isIn(path: string, file: string | undefined): boolean {
  if (file === undefined) return false;
  if (path.endsWith(".go")) return `/${file}/`.endsWith(`/${path}`.replace(/[^/]*$/, ""));
  if (path.endsWith(".py")) return file.split(/[./]/).includes(path.replace(/.*\/|\.py$/g, ""));
  return `/${path}`.endsWith(`/${file}`);
}

function leafOf({ name }: TestResult): string {
  return name.split(SUITE_SEPARATOR).at(-1) as string;
}

/** Without the parameters and numbers, which change with what a test expects. */
function stemOf(test: TestResult): string {
  return leafOf(test).replace(/\[.*\]$|\d+/g, "");
}
