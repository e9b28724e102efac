import { execFileSync } from "node:child_process";
import { gitRepo, Sandbox, scratchDir } from "#kit/sandbox.ts";
import { capture } from "../src/capture/capture.ts";
import { openRepository } from "../src/git/repository.ts";
import { WorkspacePool } from "../src/pool.ts";
import { workspaceEnv } from "../src/prepare/environment.ts";
import { lend, shelfOf } from "../src/workspace.ts";

export const TOKEN = `ghp_${"a1".repeat(18)}`;

/** A repository with a pool of workspaces, and shortcuts for playing an agent in one. */
export async function pooled(given: Sandbox | Record<string, string> = {}, recipe = {}) {
  const repo = given instanceof Sandbox ? given : gitRepo({ "a.txt": "old\n", ...given });
  const desk = new Sandbox(scratchDir());
  const env = { ...process.env, XDG_STATE_HOME: desk.path("state"), DESK: desk.root, ...recipe.env };
  const repository = await openRepository(repo.root);
  const notices: string[] = [];
  const pool = new WorkspacePool(shelfOf(repository, "PLAN", env), {
    onNotice: (text) => notices.push(text),
  });

  async function open(owner = "T-a", commit = repo.git("rev-parse", "HEAD"), purpose = "lane") {
    const order = {
      owner,
      commit,
      branch: `dwp/PLAN/${owner}`,
      recipe: { likeCheckout: true, ...recipe, env },
    };
    const { workspace, setupFailure } = await pool.checkOut(purpose, order);
    const sh = (script: string) =>
      execFileSync("sh", ["-ec", script], {
        cwd: workspace.cwd,
        env: workspaceEnv({ top: repository.top, path: workspace.path }, env),
        encoding: "utf8",
        stdio: "pipe",
      }).trim();
    return {
      workspace,
      setupFailure,
      sh,
      files: new Sandbox(workspace.cwd),
      /** One turn of an agent, captured. `changes` is what the commit does, as `git diff --name-status` has it. */
      async turn(script: string, terms = {}) {
        lend(workspace, `${owner}.1`);
        // File times come from a coarse clock, and a real agent takes longer than its tick to start.
        sh(`sleep 0.02\n${script}`);
        const captured = await capture(workspace, {
          message: "Work\n",
          inScope: () => true,
          isOutput: () => false,
          env,
          ...terms,
        });
        const changes = repo
          .git("diff", "--name-status", "--no-renames", commit, captured.commit)
          .replaceAll("\t", " ");
        return { ...captured, changes: changes.split("\n").filter(Boolean) };
      },
    };
  }

  /** Whether a ref of the repository, or a file outside any workspace, holds this text. */
  const isKept = (text: string) =>
    repo.git("log", "--all", "-m", "--format=%h", `-S${text}`) !== "" ||
    execFileSync(
      "sh",
      ["-c", 'grep -rlF -- "$0" "$1"/state/dwp/worktrees/*/PLAN/aside || true', text, desk.root],
      { stdio: "pipe" },
    ).length > 0;
  return { repo, repository, desk, pool, notices, open, isKept };
}

/** A repository with the submodule `lib`, whose remote is `upstream`. */
export function withSubmodule() {
  const upstream = gitRepo({ v: "1\n" });
  const repo = gitRepo({ "a.txt": "old\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", upstream.root, "lib");
  return { upstream, repo: repo.commit() };
}
