/* Where a task may write anywhere, no scope keeps an agent's scratch files off the branch. Their names have to. */
import { ownPathsOf, type Policy, type Task } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";

/** Deeper down, a log or a backup may well be a test's data. */
const CAPTURED_OUTPUT = /^[^/]+\.(log|out|prof|tmp)$/;
const BACKUP = /(\.(bak|orig|rej|swp)|~)$/;
const TEST_DATA = /(^|\/)(test-?data|_*fixtures_*|tests?|spec)\//;
const TOOL_DROPPINGS = /(^|\/)(__pycache__\/|\.DS_Store$|\.coverage$)/;

/** Whether a new file is scratch by its name. What the task's `touches` or `tests` name never is. */
export function scratchOf(policy: Policy, task: Task): (path: string) => boolean {
  const isNamed = pathMatcher(ownPathsOf(policy, task).filter((path) => path !== "."));
  return (path) =>
    !isNamed(path) &&
    (CAPTURED_OUTPUT.test(path) || TOOL_DROPPINGS.test(path) || (BACKUP.test(path) && !TEST_DATA.test(path)));
}
