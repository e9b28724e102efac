import { setTimeout as sleep } from "node:timers/promises";
import { isRefusal, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { withPatience } from "../process/interruption.ts";
import { runHelper } from "../process/run.ts";
import { redactSecrets } from "../secrets.ts";

export interface GitOptions {
  readonly input?: string | Uint8Array | undefined;
  /** Added to our environment. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  readonly timeoutSeconds?: number | undefined;
  /** Aborting ends git at once, with the refusal `interrupted`. Ctrl-C needs none: it ends a git that hangs. */
  readonly signal?: AbortSignal | undefined;
  /** An exit code that is an answer and no failure, such as that of a merge with conflicts. */
  readonly answersWith?: number | undefined;
}

/** Git ran and failed. */
class GitFailure extends Refusal {
  /** In git's own words, which are always English. */
  readonly complaint: string;

  constructor(
    args: readonly string[],
    complaint: string,
    next = "Fix what git reports and run the command again.",
  ) {
    const screened = redactSecrets(complaint);
    super({ code: "git_failed", message: `git ${verbOf(args)} failed: ${screened}`, next });
    this.complaint = screened;
  }
}

/** What git said when it caused this error, directly or not. Empty for any other error. */
export function gitComplaint(error: unknown): string {
  if (error instanceof GitFailure) return error.complaint;
  return error instanceof Error ? gitComplaint(error.cause) : "";
}

/** Git sets these for its hooks; inherited, they would aim every command at that repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|INDEX_FILE|WORK_TREE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;
/** The hooks that our commands could set off. */
const HOOKS =
  `pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge post-checkout pre-rebase
  post-rewrite pre-push pre-auto-gc post-index-change reference-transaction`.split(/\s+/);
/** As flags they reach the gits that git starts, such as a submodule's, and no agent or check. */
const SETTINGS = [
  // A commit or merge would start it each time, to run on in the background beside our next command.
  "maintenance.auto=false",
  // Hooks are written for the person's own commands. In ours they could refuse, hang or change files.
  "core.hooksPath=/dev/null",
  "core.fsmonitor=",
  // Newer gits also take hooks from their configuration, whatever the path.
  ...HOOKS.map((hook) => `hook.${hook}.enabled=false`),
].flatMap((setting) => ["-c", setting]);
const NOT_TRUSTED = /^fatal: detected dubious ownership in repository at '(.*)'$/m;
const BUSY = /\.lock': File exists|could not lock config file .*File exists/;
const NO_IDENTITY = /identity unknown|empty ident name|unable to auto-detect email/;
const BUSY_WAIT_MS = 5000;
const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: "dwp",
  GIT_AUTHOR_EMAIL: "dwp@localhost",
  GIT_COMMITTER_NAME: "dwp",
  GIT_COMMITTER_EMAIL: "dwp@localhost",
};

/** Git's output without its final newline. Never prompts, and waits briefly for another git's `.lock` file. */
export async function git(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, "");
}

/** `git`, with `undefined` for a failure. A git that was interrupted or killed, or would not look at the repository, gave no answer. */
export async function tryGit(
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<string | undefined> {
  try {
    return await git(cwd, args, options);
  } catch (error) {
    if (isRefusal(error, "git_failed", "spawn_failed")) return undefined;
    throw error;
  }
}

export async function gitBytes(
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<Buffer> {
  const { input, timeoutSeconds = 600 } = options;
  const giveUpAt = Date.now() + BUSY_WAIT_MS;
  // Messages stay in English because we match on them.
  let env = {
    ...withoutRepositoryVariables(process.env),
    GIT_TERMINAL_PROMPT: "0",
    GIT_EDITOR: "true",
    LANGUAGE: "en",
    ...options.env,
  };
  for (let hasFallback = false; ; ) {
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    const { exitCode, missing, timedOut, aborted } = await withPatience(options.signal, (signal) =>
      runHelper({
        command: ["git", ...SETTINGS, ...args],
        cwd,
        env,
        input,
        timeoutSeconds,
        signal,
        onStdout: (chunk) => stdout.push(chunk),
        onStderr: (chunk) => stderr.push(chunk),
      }),
    );
    if (exitCode === 0 || exitCode === options.answersWith) return Buffer.concat(stdout);
    if (aborted) throw interrupted(args);
    if (exitCode < 0) throw killed(args, -exitCode);
    if (missing) throw new GitFailure(args, "git is not installed", "Install git and put it on PATH.");
    if (timedOut) throw new GitFailure(args, `it did not finish in ${timeoutSeconds} s`);
    const complaint = Buffer.concat(stderr.length > 0 ? stderr : stdout)
      .toString()
      .trim();
    const untrusted = NOT_TRUSTED.exec(complaint)?.[1];
    if (untrusted) throw notTrusted(untrusted);
    if (NO_IDENTITY.test(complaint) && !hasFallback)
      [env, hasFallback] = [{ ...env, ...FALLBACK_IDENTITY }, true];
    else if (BUSY.test(complaint) && Date.now() < giveUpAt) await sleep(25 + Math.random() * 100);
    else throw new GitFailure(args, complaint || `exit ${exitCode}`);
  }
}

export function withoutRepositoryVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
}

function interrupted(args: readonly string[]): Refusal {
  return new Refusal({
    code: "interrupted",
    message: `git ${verbOf(args)} was interrupted before it finished.`,
    next: "Run the command again.",
  });
}

/** Not `git_failed`, which a caller may take for a "no". */
function killed(args: readonly string[], signal: number): Refusal {
  return new Refusal({
    code: "git_killed",
    message: `git ${verbOf(args)} was killed by signal ${signal}.`,
    next: "Run the command again.",
  });
}

function notTrusted(repository: string): Refusal {
  return new Refusal({
    code: "unsafe_repository",
    message: `Git refuses to work in ${repository}, because another user owns it.`,
    next: `If you trust it: git config --global --add safe.directory ${shellWord(repository)}`,
  });
}

function verbOf(args: readonly string[]): string | undefined {
  return args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
}
