/* Git with the person's hooks and signing, which all of dwp's other gits leave out. */
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { redactSecrets } from "@dwp/io";
import { withoutRepositoryVariables } from "@dwp/io/git";
import { captureProcess } from "@dwp/io/process";
import { Refusal } from "@dwp/wire";
import { fetchFrom } from "./branches/fast-forward.ts";
import { gitOnFiles, shareIndex } from "./git/checkout-git.ts";
import { gitIn } from "./git/repository.ts";
import { workspaceEnv } from "./prepare/environment.ts";
import type { Workspace } from "./workspace.ts";

export interface GitCall {
  readonly env: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal;
  readonly input?: string;
}

export interface GitAnswer {
  readonly isOk: boolean;
  readonly stdout: string;
  /** The end of all that git and its hooks printed, without secrets. */
  readonly said: string;
}

const SAID_LINES = 40;

export async function personsGit(cwd: string, args: readonly string[], call: GitCall): Promise<GitAnswer> {
  const env = { ...withoutRepositoryVariables(call.env), GIT_TERMINAL_PROMPT: "0" };
  // Signing and pushing start agents, such as gpg's, that are meant to stay.
  const run = await captureProcess({ ...call, command: ["git", ...args], cwd, env, keepsDaemons: true });
  if (run.aborted)
    throw new Refusal({
      code: "interrupted",
      message: "Git was interrupted.",
      next: "Run the command again.",
    });
  const lines = stripVTControlCharacters(`${run.stdout}\n${run.stderr}`).trim().split("\n");
  const said = redactSecrets(lines.slice(-SAID_LINES).join("\n"), call.env);
  return { isOk: run.exitCode === 0, stdout: run.stdout.trimEnd(), said };
}

/** Commits in a workspace as the person would in their checkout. */
export class Committer {
  readonly #workspace: Workspace;
  readonly #settings: readonly string[];
  readonly #call: GitCall;

  /** A workspace has no hooks, and lacks the settings that the person keeps for the folder of their checkout. */
  static async in(workspace: Workspace, call: GitCall): Promise<Committer> {
    const { top } = workspace.repository;
    const hooks = await personsGit(top, ["rev-parse", "--git-path", "hooks"], call);
    const found = await personsGit(
      top,
      ["config", "-z", "--get-regexp", "^(commit|gpg|author|committer)\\."],
      call,
    );
    const settings = [
      ...found.stdout.split("\0").flatMap((entry) => entry.replace("\n", "=") || []),
      `core.hooksPath=${resolve(top, hooks.stdout)}`,
    ];
    const env = workspaceEnv({ top, path: workspace.path }, call.env);
    return new Committer(workspace, settings, { ...call, env });
  }

  private constructor(workspace: Workspace, settings: readonly string[], call: GitCall) {
    this.#workspace = workspace;
    this.#settings = settings.flatMap((setting) => ["-c", setting]);
    this.#call = call;
  }

  /** Puts the branch at `parent`, with `tree` staged and on disk. */
  async stage(parent: string, tree: string): Promise<void> {
    await this.#own(["update-ref", "HEAD", parent]);
    await gitOnFiles(this.#workspace, ["read-tree", "--reset", "-u", tree]);
    shareIndex(this.#workspace);
  }

  /** Commits what is staged, and brings the commit into the person's repository. */
  async commit(message: string, flags: readonly string[]): Promise<{ commit: string } | { said: string }> {
    const args = ["commit", "--quiet", "--cleanup=whitespace", "--file=-", ...flags];
    const first = await this.#git(args, message);
    const { isOk, said } = !first.isOk && (await this.#stageFixes()) ? await this.#git(args, message) : first;
    if (!isOk) return { said };
    await fetchFrom(this.#workspace.repository, this.#workspace.path, "HEAD");
    return { commit: await this.#own(["rev-parse", "HEAD"]) };
  }

  /** Whether the pre-commit hook lets through what is staged. */
  async passesPreCommit(): Promise<boolean> {
    const passes = async (): Promise<boolean> =>
      (await this.#git(["hook", "run", "--ignore-missing", "pre-commit"])).isOk;
    return (await passes()) || ((await this.#stageFixes()) && passes());
  }

  /** Some hooks fix the staged files and then fail, so that the commit is tried again. */
  async #stageFixes(): Promise<boolean> {
    const listed = async (...flags: string[]): Promise<string[]> =>
      (await this.#own(["diff", "--name-only", "--no-renames", "-z", ...flags])).split("\0").filter(Boolean);
    const staged = new Set(await listed("--cached"));
    const fixed = (await listed()).filter((path) => staged.has(path));
    if (fixed.length === 0) return false;
    await this.#own(["update-index", "--remove", "-z", "--stdin"], `${fixed.join("\0")}\0`);
    return true;
  }

  #git(args: readonly string[], input?: string): Promise<GitAnswer> {
    return personsGit(this.#workspace.path, [...this.#settings, ...args], { ...this.#call, input });
  }

  #own(args: readonly string[], input?: string): Promise<string> {
    return gitIn({ top: this.#workspace.path }, args, { input });
  }
}
