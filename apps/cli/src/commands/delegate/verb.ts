import { openWithDelegations } from "@dwp/delegation";
import { type Run, readRun } from "@dwp/delegation/internal";
import type { PlanRef } from "@dwp/ledger";
import { selectDelegations } from "@dwp/runner/internal";
import { Refusal, someOf } from "@dwp/wire";
import type { OptionValues, Session } from "../../shell/command.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";

export const EXIT_CODES = { denied: 5 } as const;

export const ID_ARGUMENT = {
  "[id]": "the delegation, or its task; default: the only one that fits",
} as const;

export const SELECT_OPTIONS = {
  task: { value: "TASK", help: "the task's delegation, in place of an id" },
  ...WRITE_OPTIONS,
} as const;

export interface Selected {
  readonly ref: PlanRef;
  readonly id: string;
  readonly task: string;
  /** Absent if dwp did not start the agent. */
  readonly run: Run | undefined;
}

/** The delegations that a command line means; at least one. */
export function selected(
  wanted: "open" | "work",
  named: string | undefined,
  options: OptionValues<typeof SELECT_OPTIONS>,
  session: Session,
): Selected[] {
  const ref = planRef(options, session);
  const plan = openWithDelegations(ref);
  const found = selectDelegations(plan, { id: named, task: options.task, wanted });
  return found.map(({ id, task }) => ({ ref, id, task, run: readRun(plan, id) }));
}

export function onlyOne(all: readonly Selected[]): Selected {
  if (all[0] && all.length === 1) return all[0];
  throw new Refusal({
    kind: "usage",
    code: "delegation_ambiguous",
    message: `Several delegations fit: ${someOf(all.map(({ id, task }) => `${id} (${task})`))}.`,
    next: "Name one by its id, or with --task.",
  });
}
