/* The workspace in which a landing is tried, and the search for the task at which something first goes wrong. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { withScratchDir } from "@dwp/outcomes/internal";
import { recipeOf } from "@dwp/runner/internal";
import type { Refusal } from "@dwp/wire";
import type { Workspace } from "@dwp/workspace";
import { branchOf, commitTree, type WorkspacePool, withScratchPool } from "@dwp/workspace/internal";
import type { Step } from "./faults.ts";
import type { Landing } from "./request.ts";

interface Course {
  readonly landing: Landing;
  readonly onto: string;
  /** The tip of that branch. */
  readonly base: string;
  readonly steps: readonly Step[];
}

export class Trial {
  readonly landing: Landing;
  readonly onto: string;
  readonly base: string;
  /** One for each step. They have its files, and no real message. */
  readonly commits: { readonly id: string; readonly task: string | undefined }[] = [];
  readonly #pool: WorkspacePool;
  readonly #logs: string;

  static async of<T>(course: Course, use: (trial: Trial) => Promise<T>): Promise<T> {
    const { repository, plan } = course.landing;
    return withScratchDir("dwp-land-", (logs) =>
      withScratchPool(repository, plan.contract.plan, async (pool) => {
        const trial = new Trial(course, pool, logs);
        for (const { tree, patch } of course.steps) {
          const id = await commitTree(repository, { tree, parents: [trial.end], message: "Trial\n" });
          trial.commits.push({ id, task: patch.task });
        }
        return use(trial);
      }),
    );
  }

  private constructor({ landing, onto, base }: Course, pool: WorkspacePool, logs: string) {
    this.landing = landing;
    this.onto = onto;
    this.base = base;
    this.#pool = pool;
    this.#logs = logs;
  }

  get end(): string {
    return this.commits.at(-1)?.id ?? this.base;
  }

  /** Replaces the files of the last checkout. */
  checkOut(
    commit: string,
    branch = branchOf(this.landing.plan, "trial"),
  ): Promise<{ workspace: Workspace; setupFailure?: Refusal }> {
    const { plan, ref, request } = this.landing;
    const recipe = recipeOf(plan, ref.env);
    return this.#pool.checkOut("check", { owner: "landing", commit, branch, recipe, signal: request.signal });
  }

  async prepared(commit: string): Promise<Workspace> {
    const { workspace, setupFailure } = await this.checkOut(commit);
    if (setupFailure) throw setupFailure;
    return workspace;
  }

  /** The task of the first step that `isBad`, given that the base is not and the end is. */
  async firstWith(isBad: (commit: string) => Promise<boolean>): Promise<string | undefined> {
    let [good, bad] = [-1, this.commits.length - 1];
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (await isBad(this.commits[middle]?.id ?? this.end)) bad = middle;
      else good = middle;
    }
    return this.commits[bad]?.task;
  }

  newLog(): string {
    return join(this.#logs, `${randomUUID()}.log`);
  }
}
