/** One file of the work. A side is absent if the file is. */
export interface FileChange {
  readonly path: string;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|__tests__)\//;
const TEST_NAME =
  /[._](test|spec)\.\w+$|(^|\/)(test_[^/]+|tests?\.\w+)$|[a-z]Tests?\.(java|kt|cs|php|swift)$|\.bats$/;
/** Node's runner takes these for tests, but among a project's sources they seldom are. */
const LOOSE_TEST_NAME = /^(?!(.*\/)?(src|lib)\/)(.*\/)?(test-[^/]+|[^/]+-test)\.[cm]?[jt]s$/;
const TEST_DATA =
  /(^|\/)(__(snapshots|mocks|fixtures)__|testdata)\/|\.(snap|snapshot|golden|ambr)$|(^|\/)(conftest|sitecustomize)\.py$/;
const PROSE = /\.(md|mdx|rst|adoc)$/;
const DEPENDENCY = /(^|\/)(node_modules|vendor|site-packages|third_party)\//;

/** A test, or a helper, fixture or snapshot of one. */
export function isTestFile(path: string): boolean {
  if (TEST_DATA.test(path)) return true;
  return !PROSE.test(path) && [TEST_FOLDER, TEST_NAME, LOOSE_TEST_NAME].some((kind) => kind.test(path));
}

export const isDependencyFile = (path: string): boolean => DEPENDENCY.test(path);
