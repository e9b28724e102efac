import type { Person, Plan, PlanRef } from "@dwp/ledger";
import type { Repository } from "@dwp/workspace";

export interface LandRequest extends Person {
  /** Default: the branch that the plan started from. */
  readonly onto?: string;
  readonly squash?: boolean;
  /** Each commit's subject, in which `{title}` stands for the task's. Default: the repository's convention. */
  readonly subject?: string;
  /** Lands the tasks that are done, though others are not. */
  readonly partial?: boolean;
  /** Pushes a branch and opens a pull request, and moves no local branch. */
  readonly pullRequest?: { readonly remote?: string; readonly branch?: string };
  /** Works out the commits, and makes, checks and records nothing. */
  readonly dryRun?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (line: string) => void;
}

export interface LandedCommit {
  /** None in a dry run. */
  readonly id?: string;
  /** None for a commit of the person's own. */
  readonly tasks: readonly string[];
  readonly message: string;
  /** From the top of the repository. */
  readonly paths: readonly string[];
}

export interface LandResult {
  /** `up_to_date`: the branch has all of the work already. */
  readonly outcome: "landed" | "pull_request" | "up_to_date" | "dry_run";
  readonly onto: string;
  /** Where that branch was. */
  readonly base: string;
  readonly commits: readonly LandedCommit[];
  /** How many different checks passed. */
  readonly checks: number;
  readonly notes: readonly string[];
  readonly pullRequest?: { readonly url: string; readonly branch: string; readonly isNew: boolean };
}

/** What every part of one landing works with. */
export interface Landing {
  readonly ref: PlanRef & { readonly env: NodeJS.ProcessEnv };
  readonly plan: Plan;
  readonly repository: Repository;
  readonly request: LandRequest;
  /** The head of the plan's branch. */
  readonly result: string;
  say(line: string): void;
}
