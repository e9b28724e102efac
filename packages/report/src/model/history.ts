/* The orders and groupings of a plan's history that the page and the Markdown share. */
import type { AgentRun, Epoch, Handoff, Moment, Report } from "./report.ts";
import { amendmentTitle, classOf, epochTitle, gateTitle, handoffTitle, outcomeOf } from "./wording.ts";

export interface Step extends Moment {
  readonly task: string | null;
  readonly what: string;
}

/** The timeline in words. */
export function stepsOf(report: Report): Step[] {
  const step = (moment: Moment | null, task: string | null, what: string): Step[] =>
    moment ? [{ seq: moment.seq, at: moment.at, task, what }] : [];
  return [
    ...report.tasks.flatMap(({ id, started }) => step(started, id, "started")),
    ...report.agent_runs.flatMap((run) =>
      step(run.started, run.task, `agent on ${run.account}: ${outcomeOf(run)}`),
    ),
    ...report.gates.flatMap((gate) => step(gate, gate.task, gateTitle(gate))),
    ...report.reviews.flatMap((one) =>
      step(one, one.task, `${one.task ? "review" : "Final Review"}: ${one.state}`),
    ),
    ...report.instructions.flatMap((one) => step(one, one.task, `${one.by} said: ${one.text}`)),
    ...report.handoffs.flatMap((one) => step(one.recorded, null, handoffTitle(one))),
    ...report.epochs.flatMap((one) => step(one, null, epochTitle(one))),
    ...report.amendments.flatMap((one) => step(one, null, amendmentTitle(one))),
    ...report.decisions.flatMap((one) => step(one, one.task, `decided: ${one.choice}`)),
    ...report.escalations.flatMap((one) => step(one, one.task, `escalated: ${classOf(one)}`)),
    // Last, since the reference's tasks are done at the very event of their last gate.
    ...report.tasks.flatMap(({ id, done }) => step(done, id, "done")),
  ].sort((a, b) => a.seq - b.seq);
}

/** Handoffs and epochs as they happened. A packet that the journal lacks is the newest. */
export function changesOfHands({ handoffs, epochs }: Report): (Handoff | Epoch)[] {
  const seqOf = (one: Handoff | Epoch): number =>
    "epoch" in one ? one.seq : (one.recorded?.seq ?? Number.MAX_SAFE_INTEGER);
  return [...epochs, ...handoffs].sort((a, b) => seqOf(a) - seqOf(b));
}

export function runsByAccount({ agent_runs: runs }: Report): [account: string, runs: AgentRun[]][] {
  const accounts = [...new Set(runs.map(({ account }) => account))].sort();
  return accounts.map((name) => [name, runs.filter(({ account }) => account === name)]);
}
