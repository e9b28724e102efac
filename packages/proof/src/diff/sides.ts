/* Parts the work into what changes the code and what changes the check, so that each can be run without the other. */
import { pathMatcher } from "@dwp/io";
import { simpleCommands } from "@dwp/wire/shell";
import { type FileChange, isTestFile } from "./change.ts";
import { blendFor } from "./mixed-files.ts";

export interface SplitChange extends FileChange {
  /** The file with the new code and the old tests. */
  readonly withOldTests: string | undefined;
  /** The file with the old code and the new tests. */
  readonly withNewTests: string | undefined;
}

const TEST_SETTINGS =
  /(^|\/)((vitest|jest|playwright|karma|ava)[.\w-]*\.(config|conf|setup|workspace)\.\w+|setupTests\.\w+|\.mocharc\.\w+|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|\.(nyc|c8)rc.*|\.rspec|phpunit\.xml.*|nextest\.toml|CTestCustom\.cmake|\.npmrc|\.cargo\/config(\.toml)?)$/;
const LINT_SETTINGS =
  /(^|\/)(tsconfig.*\.json|eslint\.config\.\w+|\.(eslint|prettier)(rc.*|ignore)|biome\.jsonc?|\.?(ruff|clippy)\.toml|\.?mypy\.ini|pyrightconfig\.json|\.flake8|\.golangci\.\w+)$/;
const LINTER =
  /\b(lint\w*|type-?check|format|fmt|build|tsc|eslint|prettier|biome|ruff|black|flake8|mypy|pyright|clippy|vet)\b/;
const LOOKS_AT_FILES = /^(!|cd|test|\[|e?grep|rg)$/;
/** A package script may run these, where the check's own words do not show it. */
const USUAL_SCRIPT = /^((scripts|tools|ci)\/)?(check|verify|(run[-_]?)?tests?)\.(sh|[cm]?js|py)$/;
const CHECK_SCRIPT = /(^|\/)[^/]*(check|verify|test|lint)[^/]*$/i;

export interface KnownCheck {
  readonly command: string;
  /** It is known to run tests. */
  readonly hasReport: boolean;
  /** The paths and globs that the plan names as its tests. */
  readonly tests?: readonly string[];
}

export function splitWork<Change extends FileChange>(
  changes: readonly Change[],
  { command, hasReport, tests = [] }: KnownCheck,
): (Change & SplitChange)[] {
  const commands = simpleCommands(command).filter(([program = ""]) => !LOOKS_AT_FILES.test(program));
  const linters = commands.filter((words) => LINTER.test(words.join(" ")));
  // To a linter, a test is code like any other.
  const runsTests = hasReport || linters.length < commands.length;
  const words = new Set(commands.flat().map((word) => word.replace(/^\.\//, "")));
  const isNamed = pathMatcher(tests);
  const isOfCheck = ({ path, before }: FileChange): boolean =>
    (runsTests && (isTestFile(path) || TEST_SETTINGS.test(path) || isNamed(path))) ||
    (runsTests && before !== undefined && USUAL_SCRIPT.test(path)) ||
    (linters.length > 0 && LINT_SETTINGS.test(path)) ||
    (before !== undefined &&
      [...words].some((word) => `/${path}`.endsWith(`/${word}`)) &&
      CHECK_SCRIPT.test(path));

  return changes.map((change) => {
    const { path, before, after } = change;
    if (isOfCheck(change)) return { ...change, withOldTests: before, withNewTests: after };
    const blend = commands.length > 0 ? blendFor(path, { words, runsTests }) : undefined;
    return blend && before !== undefined && after !== undefined
      ? { ...change, ...blend(before, after) }
      : { ...change, withOldTests: after, withNewTests: before };
  });
}

export const changesCheck = ({ after, withOldTests }: SplitChange): boolean => withOldTests !== after;
export const changesCode = ({ after, withNewTests }: SplitChange): boolean => withNewTests !== after;

/** Whether a task that may touch these paths and globs, and no others, can only be about tests or the check itself. */
export function touchesOnlyTests(touches: readonly string[]): boolean {
  const isOfChecks = (path: string): boolean =>
    isTestFile(path) ||
    isTestFile(`${path}/`) ||
    /[._](test|spec)\.[^/]*$|(^|\/)package\.json$/.test(path) ||
    TEST_SETTINGS.test(path) ||
    LINT_SETTINGS.test(path);
  return touches.length > 0 && touches.every(isOfChecks);
}
