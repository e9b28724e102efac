/* The planner's place and account. It reads a private checkout of a commit, so nothing that it does reaches the person's files. */
import { isAddonKey, readConfig } from "@dwp/config";
import type { RunOutcome } from "@dwp/delegation/internal";
import { type Account, leaseAccount, NoAccount, type Pool, releaseLeases, suits, viaOf } from "@dwp/pool";
import { screenFor } from "@dwp/pool/internal";
import { transportVia } from "@dwp/runner/internal/transports";
import { denied } from "@dwp/wire";
import { checkOut, discard, type Repository, shelfOf, workspaceOn } from "@dwp/workspace";
import { workspaceEnv } from "@dwp/workspace/internal";

const TIMEOUT_SECONDS = 1800;

export interface Staffing {
  readonly pool: Pool;
  /** Default: the best of the pool. */
  readonly account?: string | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal | undefined;
}

export interface Planner {
  readonly account: Account;
  /** Where it reads. */
  readonly cwd: string;
  ask(brief: string): Promise<RunOutcome>;
}

export async function withPlanner<T>(
  repository: Repository,
  commit: string,
  staffing: Staffing,
  use: (planner: Planner) => Promise<T>,
): Promise<T> {
  const { env, signal } = staffing;
  const owner = `planner-${process.pid}`;
  const account = await lease(repository.top, owner, staffing);
  const workspace = workspaceOn(shelfOf(repository, "planner", env), owner);
  const ask = (brief: string): Promise<RunOutcome> =>
    transportVia(viaOf(account)).run({
      account,
      brief,
      cwd: workspace.cwd,
      worktree: workspace.path,
      // At this depth dwp refuses it the person's verbs, and `dwp plan` too.
      env: {
        ...workspaceEnv({ top: repository.top, path: workspace.path }, env),
        DWP_DEPTH: "1",
        DWP_ROLE: "planner",
      },
      readOnly: true,
      role: "planner",
      timeoutSeconds: TIMEOUT_SECONDS,
      signal: signal ?? new AbortController().signal,
      diesWithUs: true,
      screen: screenFor(account, env),
      // There is no plan yet whose folder could keep the run.
      onHandle: () => {},
      save: () => {},
    });
  try {
    await checkOut(workspace, { owner, commit, branch: "planner", signal });
    return await use({ account, cwd: workspace.cwd, ask });
  } finally {
    await Promise.all([discard(workspace), releaseLeases(owner, account, { env })]);
  }
}

/** The best account whose addon the person has not turned off. */
async function lease(root: string, owner: string, { pool, account, env }: Staffing): Promise<Account> {
  const { addons, installed } = readConfig({ repository: root });
  const asked = pool.accounts.filter((one) => suits(one, { account }));
  const isOff = (via: string): boolean =>
    isAddonKey(via) ? addons[via].source !== null && !addons[via].enabled : !installed?.[via]?.enabled;
  const off = asked.filter((one) => isOff(viaOf(one)));
  if (off[0] && off.length === asked.length) {
    const via = viaOf(off[0]);
    throw denied(
      "addon_unavailable",
      `The ${via} addon is turned off, so no agent starts.`,
      `dwp config enable ${via}`,
    );
  }
  const request = { account, exclude: off.map(({ name }) => name) };
  const leased = await leaseAccount(pool, request, { env, cwd: root, owner, pid: process.pid });
  if (leased instanceof NoAccount) throw leased;
  return leased.account;
}
