/* Where agents run. The lead keeps the records, the branches and the gates, whatever host it is given. */

import type { Run, RunOutcome } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import {
  type Account,
  type Candidate,
  leaseAccount,
  NoAccount,
  type Pool,
  releaseLeases,
  surveyPool,
} from "@dwp/pool";
import { type ExecuteOptions, executeRun } from "@dwp/runner/internal";
import { sha256 } from "@dwp/wire";

/** `in_place` is the lead's serial lane, for the tasks that run one at a time. */
export type LaneKind = "lane" | "in_place";

export interface AgentHost {
  /** Each account as it stands now. */
  survey(pool: Pool): Promise<Candidate[]>;
  /** Whether the last survey is out of date, for a host that can tell cheaply. */
  hasChanged?(): Promise<boolean>;
  /** Takes the account for a task's next run, and gives the way to let go of it. Nothing if another was quicker. */
  lease(account: Account, task: string, place: LaneKind): Promise<(() => Promise<unknown>) | undefined>;
  /** Runs the agent to its end and records its outcome. What it changed must then be in its task's lane. */
  execute(plan: Plan, run: Run, account: Account, options: ExecuteOptions): Promise<RunOutcome>;
}

export function thisMachine({ dir, root }: Plan, env: NodeJS.ProcessEnv): AgentHost {
  const context = { env, cwd: root };
  return {
    survey: (pool) => surveyPool(pool, context),
    async lease(account, task): ReturnType<AgentHost["lease"]> {
      const owner = `run-${process.pid}-${sha256(`${dir} ${task}`).slice(0, 8)}`;
      const pool = { schema: "dwp/pool/v1", accounts: [account] } satisfies Pool;
      const leased = await leaseAccount(
        pool,
        { account: account.name },
        { ...context, owner, pid: process.pid },
      );
      return leased instanceof NoAccount ? undefined : () => releaseLeases(owner, account, context);
    },
    execute: executeRun,
  };
}
