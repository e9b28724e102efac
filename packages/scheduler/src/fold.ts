import type { Fold, JournalEvent } from "@dwp/journal";

export interface SchedulerState {
  latestTs: string;
  /** By task: how many authorized adaptations name it. */
  readonly adaptations: Map<string, number>;
  /** The criteria of each authorized retry. */
  readonly retries: (readonly string[])[];
  /** By criterion. */
  readonly lastRunSeq: Map<string, number>;
  /** One event for each set of claims about a contract: checking these checks them all. */
  readonly citations: Map<string, JournalEvent>;
}

export const schedulerFold: Fold<SchedulerState> = {
  name: "scheduler",
  sharesEntries: true,
  initial: () => ({
    latestTs: "",
    adaptations: new Map(),
    retries: [],
    lastRunSeq: new Map(),
    citations: new Map(),
  }),
  apply(state, { event }): void {
    if (event.ts > state.latestTs) state.latestTs = event.ts;
    const intent = event.type === "gate_run" ? `${event.task} ${event.criterion}` : "";
    const claims = `${event.schema} ${event.plan} ${event.contract_id} ${intent}`;
    if (!state.citations.has(claims)) state.citations.set(claims, event);

    if (event.type === "gate_run") state.lastRunSeq.set(event.criterion, event.seq);
    if (event.type !== "adaptation" || event.decision !== "authorized") return;
    for (const task of new Set(event.affected_tasks))
      state.adaptations.set(task, (state.adaptations.get(task) ?? 0) + 1);
    if (event.kind === "retry") state.retries.push(event.affected_criteria);
  },
};
