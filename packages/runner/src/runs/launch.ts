import type { EffectiveAbilities } from "@dwp/abilities";
import {
  admit,
  appendToBooks,
  booksOf,
  checkoutAtLaunch,
  createRun,
  detectAbilities,
  newDelegationId,
  noteProcess,
  openForLaunch,
  type Run,
  taskIdOf,
  transactDelegation,
  transportOf,
  type Worktree,
} from "@dwp/delegation/internal";
import { findSecret } from "@dwp/io";
import type { EventDraft, Payload } from "@dwp/journal";
import type { Plan, PlanRef } from "@dwp/ledger";
import { agentStarted } from "@dwp/ledger/internal";
import { type Account, viaOf } from "@dwp/pool";
import { IN_PLACE_RUN, meteredLimitsOf } from "@dwp/resources/internal";
import { cut, Refusal, sha256 } from "@dwp/wire";

/** Where an agent works. A successor or a retry names the worktree of an earlier run that has ended. */
export type AgentPlace =
  | { readonly mode: "worktree" | "in_place"; readonly worktree: Worktree }
  | { readonly mode: "read_only"; readonly worktree?: Worktree };

export interface AgentLaunch {
  readonly task: string;
  readonly account: Account;
  readonly place: AgentPlace;
  readonly brief: string;
  readonly id?: string;
  /** The path of a predecessor's handoff packet, for `DWP_PACKET`. */
  readonly packet?: string;
  /** The owner of an account lease, to be released when the run is collected. */
  readonly lease?: string;
  /** A review, which may read a task that is done and may use the budget's reserve. */
  readonly verification?: boolean;
  readonly role?: Run["role"];
  /** The earlier run whose conversation the agent goes on with. */
  readonly resumes?: string;
  /** Default: detected afresh. */
  readonly abilities?: EffectiveAbilities;
}

const DEFAULT_TIMEOUT_SECONDS = 3600;

/** Checks the grant and the budget, reserves, saves the brief and journals its digest. `executeRun` then starts the agent. */
export async function launchAgent(ref: PlanRef, launch: AgentLaunch): Promise<Run> {
  const { account, place, brief, id = newDelegationId(), verification } = launch;
  assertScreened(brief);
  const abilities = launch.abilities ?? (await detectAbilities(ref, await openForLaunch(ref)));

  return transactDelegation(ref, async (transaction) => {
    const { plan, append } = transaction;
    const spec = specOf(plan, id, launch);
    const { task, mode, via } = spec;
    const finding =
      mode === "read_only"
        ? await checkoutAtLaunch(plan, { task, detached: place.worktree?.cwd })
        : undefined;
    const checkout = place.worktree?.path ?? plan.root;
    const transport = transportOf(via, abilities);
    const proposal = {
      id,
      task,
      mode,
      via,
      transport,
      checkout,
      isOutsideGit: finding?.isOutsideGit,
    };
    const reservation = admit(ref, transaction, { ...proposal, verification }, abilities);

    const limits = meteredLimitsOf({ ...booksOf(plan), abilities: abilities.abilities });
    // Files first, so that every launch on record has a run that can be found.
    const run = createRun(plan, { ...spec, limits: limits.length > 0 ? limits : undefined }, brief);
    noteProcess(run, "supervisor", process.pid);
    append({ ...launchEvent(run, account, transport, `sha256:${sha256(brief)}`), ...finding?.event });
    appendToBooks(transaction, reservation);
    if (mode !== "read_only") append(agentStarted.draft({ task, account: account.name }));
    return run;
  });
}

/** What a run is, before anything is recorded of it. */
function specOf(
  plan: Plan,
  id: string,
  { task, account, place, packet, lease, role, resumes, verification }: Omit<AgentLaunch, "brief">,
): Omit<Run, "dir"> {
  return {
    id,
    task: taskIdOf(plan, task),
    mode: place.mode,
    account: account.name,
    kind: account.kind,
    via: viaOf(account),
    cwd: place.worktree?.cwd ?? plan.root,
    worktree: place.worktree,
    packet,
    lease,
    role,
    resumes,
    verification,
    timeout_seconds: plan.policy.timeout ?? DEFAULT_TIMEOUT_SECONDS,
  };
}

function launchEvent(
  run: Run,
  { target = run.cwd }: Account,
  transport: Payload<"delegation">["transport"],
  digest: string,
): EventDraft {
  const { id, task, mode, account, kind, via, worktree } = run;
  if (mode === "in_place") return IN_PLACE_RUN.draft({ id, task, account, prompt_digest: digest });
  return {
    type: "delegation",
    task,
    delegation_id: id,
    state: "launched",
    transport,
    via,
    kind,
    profile: account,
    target: cut(target, 200),
    worktree: mode === "read_only" ? null : worktree?.path,
    prompt_digest: digest,
    mark: {},
  };
}

function assertScreened(brief: string): void {
  const secret = findSecret(brief);
  if (!secret) return;
  throw new Refusal({
    code: "secret_found",
    message: `The brief carries ${secret.label}, so no agent was started.`,
    next: "Name the variable that holds the secret, not its value.",
  });
}
