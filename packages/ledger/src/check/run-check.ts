import { resolve } from "node:path";
import {
  type Confinement,
  inShell,
  type ProcessResult,
  runProcess,
  type Sandbox,
  type Shell,
  sandboxAround,
} from "@dwp/io/process";
import type { TestReport } from "@dwp/proof";
import { openCheckLog } from "./check-log.ts";
import { type Comparison, comparisonFault, numberIn } from "./comparison.ts";
import { judgeEmptyPass, type Objection, type ObjectionKind } from "./empty-pass.ts";
import { checkEnvironment } from "./environment.ts";
import { lookFor, type Search } from "./expectation.ts";
import { isHollowFile } from "./hollow-file.ts";
import { type LineReader, readLines } from "./lines.ts";
import { isQuietProgram } from "./quiet-programs.ts";
import { watchReport } from "./test-report.ts";
import { IN_CODEX_SANDBOX, losesPipedOutput, runThroughFiles } from "./through-files.ts";
import { keepTail } from "./watch-output.ts";

const EXIT_TIMEOUT = 124;
const EXIT_EMPTY_PASS = 125;

export interface CheckRequest {
  readonly command: string;
  readonly shell?: Shell;
  readonly confinement?: Confinement | undefined;
  /** The plan's root, in a checkout or a workspace. */
  readonly cwd: string;
  /** Where the command runs, from that root. */
  readonly folder?: string;
  readonly logPath: string;
  readonly timeoutSeconds: number;
  readonly env: NodeJS.ProcessEnv;
  /** The check's own `env`. */
  readonly variables?: Readonly<Record<string, string>>;
  /** A pass may print nothing: the policy says so, or this check has been seen to fail. */
  readonly silent: boolean;
  /** Any program but a test runner may pass without printing. */
  readonly quiet?: boolean;
  /** A regular expression that the output must match. */
  readonly expect?: string;
  readonly compare?: Comparison;
  /** Where the check writes a test report of its own. */
  readonly report?: string;
  /** The log's first line. The default is `$ <command>`. */
  readonly heading?: string;
  readonly signal?: AbortSignal;
}

export interface CheckResult {
  /** 125 for an empty pass or an unmet `expect` or `compare`, 124 on timeout. */
  readonly exitCode: number;
  /** Why dwp replaced the exit code, with the next step. */
  readonly reason?: string;
  /** Set where it exited 0 and dwp failed it. */
  readonly objection?: ObjectionKind;
  readonly timedOut: boolean;
  readonly aborted: boolean;
  /** The last lines of stdout and then of stderr, without colour codes. */
  readonly tail: string;
  /** With `compare`: the number that it printed, if it exited 0. */
  readonly measured?: number;
  /** Each test's result, if the runner gave them. */
  readonly report?: TestReport;
}

/** Runs a check, streams its output to a log, and judges whether a pass means anything. */
export async function runCheck(request: CheckRequest): Promise<CheckResult> {
  const { command, cwd: root, folder, timeoutSeconds, silent, quiet, expect, compare, signal } = request;
  const cwd = resolve(root, folder ?? ".");
  const judge = judgeEmptyPass({
    command,
    silent,
    isQuiet: quiet ? (script): boolean => isQuietProgram(command, { cwd, script }) : undefined,
    isHollowFile: (name) => isHollowFile(name, command, cwd),
  });
  const env = await checkEnvironment(request.env, request.variables);
  const tests = watchReport({ command, cwd, root, env, report: request.report });
  // A tail each, because the two pipes arrive in no order and one must not crowd out the other.
  const tails = [keepTail(), keepTail()];
  const [stdout, stderr] = tails.map((tail, stream) =>
    readLines((line) => {
      tail.read(line);
      judge.read(line);
      tests.read(line, stream);
      expected?.read(line);
    }),
  ) as [LineReader, LineReader];

  const log = openCheckLog(request.logPath, request.heading ?? `$ ${command}`);
  const expected = expect === undefined ? undefined : lookFor(expect);
  try {
    const deadline = Date.now() + timeoutSeconds * 1000;
    const run = await (losesPipedOutput(env) ? runThroughFiles : runProcess)({
      command: inShell(command, request),
      cwd: root,
      env: tests.env,
      sandbox: sandboxOf(request, tests.dir),
      timeoutSeconds,
      signal,
      diesWithUs: true,
      onStdout: toAll(log.stdout, stdout.write),
      onStderr: toAll(log.stderr, stderr.write),
    });
    stdout.end();
    stderr.end();

    const search = run.exitCode === 0 ? await expected?.end(deadline, signal) : undefined;
    const measured = compare && run.exitCode === 0 ? numberIn(tails.map(({ text }) => text())) : undefined;
    const unmet = search === "missing" ? unmetExpectation(expect) : unmetComparison(measured, compare);
    const { report, objection } = await tests.end();
    const ended = { ...run, aborted: run.aborted || search === "aborted" };
    const judged =
      slowSearch(search, request) ??
      judgeExit(ended, timeoutSeconds, objection ?? judge.objection() ?? unmet);
    const mayBeSandbox = judged.exitCode !== 0 && losesPipedOutput(env);
    const exit = mayBeSandbox
      ? { ...judged, reason: [judged.reason, IN_CODEX_SANDBOX].join(" ").trim() }
      : judged;
    await log.finish(exit);
    const tail = tails.flatMap(({ text }) => text() || []).join("\n");
    return {
      ...exit,
      timedOut: run.timedOut || search === "too_slow",
      aborted: ended.aborted,
      tail,
      measured,
      report,
    };
  } finally {
    log.close();
    tests.close();
    expected?.close();
  }
}

function sandboxOf(
  { cwd, env, confinement }: CheckRequest,
  reports: string | undefined,
): Sandbox | undefined {
  const sandbox = confinement && sandboxAround(cwd, env, confinement);
  return sandbox && reports ? { ...sandbox, writable: [...sandbox.writable, reports] } : sandbox;
}

type Sink = (chunk: Uint8Array) => void;

function toAll(...sinks: Sink[]): Sink {
  return (chunk) => {
    for (const sink of sinks) sink(chunk);
  };
}

type JudgedExit = Pick<CheckResult, "exitCode" | "reason" | "objection">;

function judgeExit(run: ProcessResult, timeoutSeconds: number, objection: Objection | undefined): JudgedExit {
  if (run.timedOut) {
    const reason = `The check hit its timeout after ${timeoutSeconds}s and was ended. If it needs longer, raise its timeout.`;
    return { exitCode: EXIT_TIMEOUT, reason };
  }
  // A check may catch the signal and exit 0.
  if (run.aborted) return { exitCode: run.exitCode || 130 };
  if (run.exitCode !== 0 || objection === undefined) return { exitCode: run.exitCode };
  return { exitCode: EXIT_EMPTY_PASS, reason: objection.reason, objection: objection.kind };
}

function slowSearch(
  search: Search | undefined,
  { expect, timeoutSeconds }: CheckRequest,
): JudgedExit | undefined {
  if (search !== "too_slow") return undefined;
  const reason = `The check exited 0, but /${expect}/ could not be matched against its output within the timeout of ${timeoutSeconds}s. Amend the plan with a simpler \`expect\`: a repeat inside a repeat, as in (\\w+ ?)+, can take for ever.`;
  return { exitCode: EXIT_TIMEOUT, reason };
}

function unmetComparison(
  measured: number | undefined,
  compare: Comparison | undefined,
): Objection | undefined {
  const reason = compare && comparisonFault(measured, compare);
  return reason ? { kind: "unexpected", reason } : undefined;
}

function unmetExpectation(pattern: string | undefined): Objection {
  const reason = `The check exited 0, but its output does not match /${pattern}/, which the plan expects. Fix the work; if the pattern is wrong, amend the plan.`;
  return { kind: "unexpected", reason };
}
