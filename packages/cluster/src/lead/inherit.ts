/* The runs that a lead finds on record, and that were launched in another clone or sent to a worker. */
import { delegationsOf, openWithDelegations } from "@dwp/delegation";
import { outcomeOf, type Run, readRun, recordOutcome, wasLaunchedHere } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { isLeadsRun } from "@dwp/ledger/internal";
import { assignmentOf, type Dispatcher, dropLaneRef, recall } from "./dispatch.ts";

/** Leaves them as a crash on this machine would have, so that the usual recovery can follow. */
export async function inheritRuns(lead: Dispatcher): Promise<void> {
  const plan = openWithDelegations(lead.ref);
  for (const { id, state } of delegationsOf(plan)) {
    const run = isLeadsRun(id) && state === "launched" ? readRun(plan, id) : undefined;
    if (run) await inherit(lead, plan, run);
  }
}

async function inherit(lead: Dispatcher, plan: Plan, run: Run): Promise<void> {
  const [outcome, assignment] = [outcomeOf(run), assignmentOf(run)];
  if (outcome) {
    // The old lead may have died before it removed the ref. A lost run's ref holds work that nobody took in.
    if (assignment && outcome.status !== "lost") await dropLaneRef(lead, plan, run);
  } else if (assignment) await recall(lead, plan, run, assignment);
  // Nobody can tell what it spent, so its reservation must stay committed.
  else if (!wasLaunchedHere(run))
    recordOutcome(run, { status: "lost", reason: "its machine is gone", text: "", started: true });
}
