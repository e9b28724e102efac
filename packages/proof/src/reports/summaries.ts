/* Some runners print nothing before their first test, so only the command can tell that one was begun. */
import { simpleCommands } from "@dwp/wire/shell";

export const PYTEST_SUMMARY = /^(?:=+ )?(?:\d+[ /]|no tests ).* in [\d.]+s\b/;

interface OwedSummary {
  readonly runner: string;
  readonly summary: RegExp;
}

const SUMMARIES: readonly OwedSummary[] = [
  { runner: "pytest", summary: PYTEST_SUMMARY },
  { runner: "unittest", summary: /^Ran \d+ tests? in / },
  { runner: "go test", summary: /^PASS$|\[no test files\]$|coverage: |matched no packages$/ },
];

const LAUNCHER = /^(\w+=.*|env|uv|poetry|pdm|pipenv|coverage|run|-m|(.*\/)?python[\d.]*)$/;
const RUNS_NO_TEST = /^(-[hV]|-list(=.*)?|-v=false|--(help|version|fixtures|markers|co|collect-only))$/;
/** Output that is filtered, or a command that may not be reached, promises nothing. */
const INDIRECT = /\||>(?!&)|\b(if|case)\b/;

export function summaryOwedBy(command: string): OwedSummary | undefined {
  if (INDIRECT.test(command)) return undefined;
  const programs = simpleCommands(command)
    .filter((words) => !words.some((word) => RUNS_NO_TEST.test(word)))
    .map((words) => words.slice(words.findIndex((word) => !LAUNCHER.test(word))))
    .map(([program = "", ...args]) => `${[program.replace(/.*\//, ""), ...args].join(" ")} `)
    .filter((line) => !/^go test (.* )?-[cn] /.test(line));
  return SUMMARIES.find(({ runner }) => programs.some((line) => line.startsWith(`${runner} `)));
}
