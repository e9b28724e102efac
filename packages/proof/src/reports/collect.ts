/* Gets the report of one run of a check, with no change to its command. */
import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative, resolve } from "node:path";
import { isDirectory, isFile, listDir, literalBase, pathMatcher } from "@dwp/io";
import { shellWord } from "@dwp/wire/shell";
import { EXITS, HOOKS, PRELOAD } from "./node-hooks.ts";
import { outputReader, parseTestReport } from "./parse.ts";
import type { OutputReader, Reading, TestReport, TestResult } from "./report.ts";
import { PYTEST_SUMMARY, summaryOwedBy } from "./summaries.ts";

export interface CollectorRequest {
  readonly command: string;
  /** The plan's root in the checkout where the check runs. Files are named from here. */
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
  /** The file, folder or glob at which the check writes a report of its own. Nothing else is then read or asked for. */
  readonly report?: string;
}

interface Collected {
  /** Absent if no runner named a test. */
  readonly report?: TestReport;
  /** The runner that began and never gave its summary. */
  readonly unfinished?: string;
}

export interface ReportCollector {
  /** What the check must run with. */
  readonly env: NodeJS.ProcessEnv;
  /** Where its runners write, outside the checkout. */
  readonly dir?: string;
  /** `speaker` tells apart the packages whose lines a task runner has interleaved. */
  read(line: string, speaker: string): void;
  /** Call it once the check has ended. */
  collect(): Promise<Collected>;
  close(): void;
}

const PYTEST_BEGINS = /^=+ test session starts =+$/;
const PYTEST_EXIT = /^!+ _pytest\.outcomes\.Exit: /;
const RUNNER_REPORT = /^(\w+)-\d+\.json$/;

export function collectReport(request: CollectorRequest): ReportCollector {
  return request.report === undefined ? fromRunners(request) : fromFiles(request, request.report);
}

function fromRunners({ command, root, env }: CollectorRequest): ReportCollector {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "dwp-report-")));
  for (const [name, source] of Object.entries(HOOKS)) writeFileSync(join(dir, name), source);
  const pytest = pytestReader(join(dir, "pytest.xml"));
  let awaited = summaryOwedBy(command);
  const readers = new Map<string, OutputReader>();
  const before = (ours: string, theirs = ""): string => `${ours} ${theirs}`.trim();
  return {
    dir,
    env: {
      ...env,
      NODE_OPTIONS: before(`--require ${JSON.stringify(join(dir, PRELOAD))}`, env.NODE_OPTIONS),
      PYTEST_ADDOPTS: before(pytest.flag, env.PYTEST_ADDOPTS),
    },
    read(line, speaker): void {
      const reader = readers.get(speaker) ?? outputReader();
      readers.set(speaker, reader);
      reader.read(line);
      pytest.read(line);
      if (awaited?.summary.test(line)) awaited = undefined;
    },
    async collect(): Promise<Collected> {
      const written = listDir(dir).filter((name) => RUNNER_REPORT.test(name));
      const readings = [
        ...[...readers.values()].map((reader) => reader.end()),
        await pytest.end(),
        ...(await Promise.all(written.map((name) => runnerReading(dir, name)))),
      ];
      const exited = textAt(join(dir, EXITS)).split("\n").filter(Boolean);
      const tests = readings.flatMap((reading) => reading.tests);
      const mute = exited.length > 0 ? "node:test" : awaited?.runner;
      const unfinished = readings.find((reading) => reading.unfinished)?.unfinished;
      return {
        report: reportOf(root, tests, exited),
        unfinished: unfinished ?? (tests.length === 0 ? mute : undefined),
      };
    },
    close: () => rmSync(dir, { recursive: true, force: true }),
  };
}

async function runnerReading(dir: string, name: string): Promise<Reading> {
  const text = textAt(join(dir, name));
  return { tests: await parseTestReport(text), unfinished: text ? undefined : RUNNER_REPORT.exec(name)?.[1] };
}

/** Every pytest of a check writes to the same file, so it is taken at each summary, before the next one can. */
function pytestReader(path: string): { flag: string; read(line: string): void; end(): Promise<Reading> } {
  const reports: string[] = [];
  let isOpen = false;
  let wasTold = false;
  const take = (): void => {
    if (!isFile(path)) return;
    reports.push(textAt(path));
    rmSync(path);
    isOpen = false;
  };
  return {
    flag: shellWord(`--junitxml=${path}`),
    read(line): void {
      if (PYTEST_BEGINS.test(line)) isOpen = true;
      if (PYTEST_EXIT.test(line)) wasTold = true;
      if (!PYTEST_SUMMARY.test(line)) return;
      isOpen = false;
      take();
    },
    async end(): Promise<Reading> {
      take();
      const tests = (await Promise.all(reports.map(parseTestReport))).flat();
      return { tests, unfinished: isOpen || wasTold ? "pytest" : undefined };
    },
  };
}

/** A report that the run did not write is an old one. */
function fromFiles({ root, env }: CollectorRequest, pattern: string): ReportCollector {
  const stamps = (): Map<string, bigint> =>
    new Map(filesAt(root, pattern).map((path) => [path, statSync(path, { bigint: true }).ctimeNs]));
  const old = stamps();
  return {
    env,
    read: () => undefined,
    async collect(): Promise<Collected> {
      const fresh = [...stamps()].filter(([path, stamp]) => old.get(path) !== stamp);
      const tests = await Promise.all(fresh.map(([path]) => parseTestReport(textAt(path))));
      return { report: reportOf(root, tests.flat(), []) };
    },
    close: () => undefined,
  };
}

function filesAt(root: string, pattern: string): string[] {
  if (isFile(resolve(root, pattern))) return [resolve(root, pattern)];
  const base = resolve(root, literalBase(pattern));
  const matches = pathMatcher([pattern]);
  return (isDirectory(base) ? readdirSync(base, { recursive: true, encoding: "utf8" }) : [])
    .map((name) => join(base, name))
    .filter((path) => matches(relative(root, path)) && isFile(path));
}

/** Paths are made relative, so that a test has the same name in every workspace. */
function reportOf(
  root: string,
  tests: readonly TestResult[],
  exited: readonly string[],
): TestReport | undefined {
  if (tests.length === 0) return undefined;
  const top = realpathSync(root);
  const local = (file: string): string => (isAbsolute(file) ? relative(top, file) : file);
  return {
    tests: tests.map((test) => ({
      ...test,
      name: test.name.replaceAll(`${top}/`, ""),
      file: test.file && local(test.file),
    })),
    exited: exited.length > 0 ? exited.map(local).sort() : undefined,
  };
}

function textAt(path: string): string {
  return isFile(path) ? readFileSync(path, "utf8") : "";
}
