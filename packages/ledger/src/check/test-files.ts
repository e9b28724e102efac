import { simpleCommands } from "@dwp/wire/shell";
import { isSilentByDesign } from "./silent-tools.ts";

export const TEST_FILE = /(^|\/)(tests?|__tests__|spec)\/|(^|[/._-])(test|spec)[._-]|\.bats$/;

/** The words of a check that look like tests for it to run. */
export function testFilesNamedIn(check: string): string[] {
  return filesRunBy(check).filter((word) => TEST_FILE.test(word));
}

/** The words of a check that may name a file for it to run. To `grep` or `test -f`, a file is only data. */
export function filesRunBy(check: string): string[] {
  return simpleCommands(check)
    .filter((words) => !isSilentByDesign(words.join(" ")))
    .flat()
    .filter((word) => !word.startsWith("-"));
}
