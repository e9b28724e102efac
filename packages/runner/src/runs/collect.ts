import { type Delegation, delegationNamed, type EndState, isOpen } from "@dwp/delegation";
import {
  type DelegationEnd,
  endDelegation,
  isPassingTrouble,
  OUTCOME_FILE,
  outcomeOf,
  type Run,
  type RunOutcome,
  runFilePointer,
  transactDelegation,
} from "@dwp/delegation/internal";
import { redactSecrets } from "@dwp/io";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { releaseLeases } from "@dwp/pool";
import { Refusal } from "@dwp/wire";
import { refusedNotice } from "./refused.ts";

export interface Collected {
  readonly run: Run;
  readonly outcome: RunOutcome;
  /** A run that `finished` is still `failed` if it was read-only and wrote. */
  readonly state: EndState;
  /** Why it is not `completed`. */
  readonly reason: string | undefined;
  /** What its CLI did not let it do, and what would allow that. */
  readonly refused?: string | undefined;
}

/**
 * Records how a run ended, with its usage, and settles its cost. Asked again, it writes nothing.
 * A run that handed its task on with `packet` is cancelled, as the standard has it.
 */
export async function collectRun(ref: PlanRef, run: Run, packet?: string): Promise<Collected> {
  const outcome = outcomeOf(run);
  if (!outcome) {
    const message = `The agent of ${run.id} has not ended.`;
    throw new Refusal({
      kind: "denied",
      code: "agent_running",
      message,
      next: `dwp delegate wait ${run.id}`,
    });
  }
  const delegation = await transactDelegation(ref, async (transaction) => {
    const onRecord = (): Delegation => delegationNamed(transaction.plan, run.id) as Delegation;
    if (isOpen(onRecord())) await endDelegation(transaction, onRecord(), endingOf(run, outcome, packet));
    // No setting lets a reader do more.
    const refused = run.mode === "read_only" ? undefined : refusedNotice(transaction.plan, outcome);
    return { ...onRecord(), refused };
  });
  if (run.lease) await releaseLeases(run.lease, undefined, { env: envOf(ref) });
  return {
    run,
    outcome,
    refused: delegation.refused,
    state: delegation.state as EndState,
    reason: delegation.state === "completed" ? undefined : reasonOf(outcome, delegation),
  };
}

/** The note on record may be cut short, so it is used only for what the outcome cannot say. */
function reasonOf(outcome: RunOutcome, { state, resultPath, note }: Delegation): string | undefined {
  // An agent's own failure cites its outcome file. One that does not was imposed, as on a reader that wrote.
  const wasOverruled = state === "failed" && resultPath === undefined && note !== undefined;
  return outcome.status === "finished" || wasOverruled ? note : describe(outcome);
}

function endingOf({ id }: Run, outcome: RunOutcome, packet: string | undefined): DelegationEnd {
  if (packet) return { state: "cancelled", note: `handed off with ${packet}` };
  const { status } = outcome;
  const resultPath = runFilePointer(id, OUTCOME_FILE);
  if (status === "finished") return { state: "completed", resultPath };
  // An agent's last words must not read as a mark of ours.
  const note = redactSecrets(describe(outcome)).replaceAll("[dwp/", "(dwp/");
  return status === "stopped" ? { state: "cancelled", note } : { state: "failed", note, resultPath };
}

function describe(outcome: RunOutcome): string {
  const { status, ending, reason = status } = outcome;
  const cause = isPassingTrouble(outcome) ? ending : status.replace("_", " ");
  return status === "failed" ? reason : `${cause}: ${reason}`;
}
