import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { Readable } from "node:stream";
import { cut, isRefusal, Refusal } from "@dwp/wire";
import { errorCode, isAbsence } from "../files/errors.ts";
import { isDirectory } from "../files/read.ts";
import { endProcessTree, killTreeNow } from "./end-tree.ts";
import { openLifeline, tieToUs } from "./lifeline.ts";
import { confined, type Sandbox, sandboxUnavailable } from "./sandbox.ts";
import { spawnGroup } from "./spawn.ts";
import { HAS_PROC, processStartMark } from "./table.ts";
import { newTag, withTag } from "./tag.ts";
import { Tail } from "./tail.ts";

export interface ProcessOptions {
  /** Text is run by `/bin/sh -c`; an array is a program and its arguments. */
  readonly command: string | readonly string[];
  readonly cwd: string;
  /** The whole environment, but for the tag that is added; ours by default. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** A stream keeps stdin open for as long as it is. */
  readonly input?: string | Uint8Array | Readable | undefined;
  /** Throws `sandbox_unavailable` if `srt` is not installed. */
  readonly sandbox?: Sandbox | undefined;
  readonly timeoutSeconds?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Ends it and all that it started even if we get SIGKILL. One more process does that for all such runs. */
  readonly diesWithUs?: boolean | undefined;
  /** For a program whose daemons are its own business. It gets no tag, so what leaves its tree lives on. */
  readonly keepsDaemons?: boolean | undefined;
  /** If a callback throws, the tree is ended and the run rejects with that error. */
  readonly onStdout?: ((chunk: Buffer) => void) | undefined;
  readonly onStderr?: ((chunk: Buffer) => void) | undefined;
  /** With these two, `endProcessTree` ends the run from another process. */
  readonly onSpawn?: ((pid: number, tag?: string) => void) | undefined;
}

export interface ProcessResult {
  /** Minus the signal's number if killed; 124 on timeout; 127 if the program is missing; 126 if it cannot be run. */
  readonly exitCode: number;
  readonly timedOut: boolean;
  readonly aborted: boolean;
  readonly missing: boolean;
}

export interface CapturedProcess extends ProcessResult {
  readonly stdout: string;
  readonly stderr: string;
}

interface Launch extends ProcessOptions {
  /** A program that we call often, and that cleans up after itself when it exits normally. */
  readonly isHelper?: boolean;
}

const CAPTURE_BYTES = 16 * 1024 * 1024;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const DRAIN_MS = 500;
/** A quick command starts no lifeline for its helpers, unless one of them takes this long. */
const SLOW_HELPER_MS = 1000;
const PLAIN = { timedOut: false, aborted: false, missing: false };
const ABORTED = { ...PLAIN, exitCode: -constants.signals.SIGTERM, aborted: true };

/** The tag of each running process, by its pid. */
const running = new Map<number, string | undefined>();

/** Runs a command in a process group of its own. However it ends, nothing that it started is left running. */
export function runProcess(options: ProcessOptions): Promise<ProcessResult> {
  const { command, cwd, env = process.env, sandbox } = options;
  if (!sandbox) return launch(options);
  return confined({ command: argvOf(command), cwd, env }, sandbox, (start) =>
    launch({ ...options, ...start }),
  );
}

/** `runProcess` for a program such as git. It dies with us, and its normal exit costs no search for leftovers. */
export function runHelper(options: ProcessOptions): Promise<ProcessResult> {
  const timer = setTimeout(openLifeline, SLOW_HELPER_MS);
  return launch({ ...options, isHelper: true, keepsDaemons: true }).finally(() => clearTimeout(timer));
}

/** `runProcess`, keeping the last 16 MiB of each stream as text. */
export async function captureProcess(options: ProcessOptions): Promise<CapturedProcess> {
  const stdout = new Tail(CAPTURE_BYTES);
  const stderr = new Tail(CAPTURE_BYTES);
  const result = await runProcess({
    ...options,
    onStdout(chunk) {
      stdout.push(chunk);
      options.onStdout?.(chunk);
    },
    onStderr(chunk) {
      stderr.push(chunk);
      options.onStderr?.(chunk);
    },
  });
  return { ...result, stdout: stdout.bytes().toString(), stderr: stderr.bytes().toString() };
}

/** Why no sandbox can start here, if none can. */
export async function sandboxRefusal(env: NodeJS.ProcessEnv): Promise<Refusal | undefined> {
  try {
    const trial = {
      command: ["true"],
      cwd: "/",
      env,
      timeoutSeconds: 60,
      sandbox: { writable: [], hosts: [] },
    };
    const { exitCode, stderr } = await captureProcess(trial);
    const complaint = cut(stderr.trim().replaceAll(/\s+/g, " "), 300) || `srt exited ${exitCode}`;
    return exitCode === 0 ? undefined : sandboxUnavailable(complaint);
  } catch (error) {
    if (isRefusal(error, "sandbox_unavailable")) return error;
    throw error;
  }
}

function argvOf(command: ProcessOptions["command"]): readonly string[] {
  return typeof command === "string" ? ["/bin/sh", "-c", command] : command;
}

async function launch(options: Launch): Promise<ProcessResult> {
  const { command, cwd, env = process.env, input, signal, diesWithUs } = options;
  if (signal?.aborted) return ABORTED;
  const argv = argvOf(command);
  const tag = options.keepsDaemons ? undefined : newTag();
  if (diesWithUs) openLifeline();
  // The tag is tied before the process exists, so that there is no moment at which our death would leave it behind.
  const unties = diesWithUs ? [tieToUs({ tag })] : [];
  try {
    let child: ChildProcess;
    try {
      const stdin = input === undefined ? "ignore" : "pipe";
      child = spawnGroup(argv, { cwd, env: tag ? withTag(env, tag) : env, stdio: [stdin, "pipe", "pipe"] });
      if (child.pid === undefined) await once(child, "spawn");
    } catch (error) {
      return failedToStart(error, argv[0] ?? "", cwd);
    }
    if (diesWithUs || options.isHelper) unties.push(tieToUs({ group: child.pid }));
    return await supervise(child, tag, options);
  } finally {
    for (const untie of unties) untie();
  }
}

async function supervise(
  child: ChildProcess,
  tag: string | undefined,
  options: Launch,
): Promise<ProcessResult> {
  const pid = child.pid as number;
  const startMark = HAS_PROC && !options.isHelper ? processStartMark(pid) : undefined;
  const { input, timeoutSeconds, signal } = options;
  const closed = new Promise((resolve) => child.once("close", resolve));
  const failures: unknown[] = [];
  let settle: (result: ProcessResult) => void = () => {};
  const ended = new Promise<ProcessResult>((resolve) => {
    settle = resolve;
  });
  const abort = (): void => settle(ABORTED);
  const timeOut = (): void => settle({ ...PLAIN, exitCode: 124, timedOut: true });
  const notify = (callback: () => void): void => {
    try {
      if (failures.length === 0) callback();
    } catch (error) {
      failures.push(error);
      abort();
    }
  };

  if (running.set(pid, tag).size === 1) process.on("exit", killRunning);
  const timer = timeoutSeconds
    ? setTimeout(timeOut, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS))
    : undefined;
  signal?.addEventListener("abort", abort);
  child.once("exit", (code, killer) =>
    settle({ ...PLAIN, exitCode: code ?? -constants.signals[killer ?? "SIGKILL"] }),
  );
  child.stdout?.on("data", (chunk: Buffer) => notify(() => options.onStdout?.(chunk)));
  child.stderr?.on("data", (chunk: Buffer) => notify(() => options.onStderr?.(chunk)));
  // A program may exit without reading its input.
  child.stdin?.on("error", () => {});
  if (child.stdin && input instanceof Readable) input.pipe(child.stdin);
  else child.stdin?.end(input);
  notify(() => options.onSpawn?.(pid, tag));

  const result = await ended;
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  if (!options.isHelper || child.exitCode === null) await endProcessTree(pid, tag, startMark);
  running.delete(pid);
  if (running.size === 0) process.off("exit", killRunning);
  await drain(child, closed);
  if (failures.length > 0) throw failures[0];
  return result;
}

/** Reads what is left in the pipes. A daemon that escaped the tree may hold them open for ever. */
async function drain(child: ChildProcess, closed: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const patience = new Promise((resolve) => {
    // The immediate lets one more round of reads through, should the timer have fired late.
    timer = setTimeout(() => setImmediate(resolve), DRAIN_MS);
  });
  await Promise.race([closed, patience]);
  clearTimeout(timer);
  for (const stream of child.stdio) stream?.destroy();
}

function killRunning(): void {
  for (const [pid, tag] of running) killTreeNow(pid, tag);
}

function failedToStart(error: unknown, program: string, cwd: string): ProcessResult {
  const hasFolder = isDirectory(cwd);
  if (hasFolder && isAbsence(error)) return { ...PLAIN, exitCode: 127, missing: true };
  if (hasFolder && errorCode(error) === "EACCES") return { ...PLAIN, exitCode: 126 };
  throw new Refusal({
    code: "spawn_failed",
    message: `Cannot start ${program}: ${hasFolder ? (error as Error).message : `the folder ${cwd} does not exist`}.`,
    next: "Check the command and the folder that it runs in.",
    cause: error,
  });
}
