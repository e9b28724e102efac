import { outcomeOf } from "@dwp/delegation/internal";
import type { PlanRef } from "@dwp/ledger";
import { finishDelegation, startDelegation, superviseRun } from "@dwp/runner/internal";
import { Refusal, type RefusalCode } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { defineCommand, INTERRUPTED } from "../../shell/command.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "../shared/plan.ts";
import { selfCommand } from "../shared/self.ts";
import { inPlaceHint, reportOf } from "./report.ts";
import { EXIT_CODES } from "./verb.ts";

/** Refusals that would stop work in place just as well. */
const BLOCKERS: readonly RefusalCode[] = [
  "unknown_task",
  "already_done",
  "prerequisite_open",
  "not_approved",
  "depth_exceeded",
  "not_the_lead",
  "surface_in_use",
];

export const run = defineCommand({
  summary: "Give a task to an agent from the pool, and wait for it",
  options: {
    task: { value: "TASK", required: true, help: "the task; it is started if it is ready" },
    account: { value: "NAME", help: "this account; default: the one with most room" },
    kind: { value: "KIND", help: "an account of this kind, such as claude" },
    "read-only": { help: "the agent studies the task in this checkout, and may change nothing" },
    detach: { help: "return once the agent is under way" },
    ...WRITE_OPTIONS,
  },
  exitCodes: EXIT_CODES,
  async run(options, session) {
    const ref = planRef(options, session);
    const signal = session.interruption();
    const { task, account, kind, "read-only": readOnly } = options;
    const request = {
      task,
      account,
      kind,
      readOnly,
      signal,
      supervisor: (id: string) => supervisorOf(ref, id),
    };
    const started = await startDelegation(ref, request).catch((error: unknown) => {
      throw withInPlaceHint(error, inPlaceHint(shellWord(task)));
    });

    const launched = `delegation ${started.id} launched (${started.task}, ${started.account})`;
    if (options.detach && outcomeOf(started)?.started !== false) {
      const next = stepForPlan(`dwp delegate wait ${started.id}`, ref.dir, session);
      return {
        text: `OK: ${launched}\nNext: ${next}`,
        json: {
          delegation_id: started.id,
          task: started.task,
          account: started.account,
          state: "launched",
          worktree: started.worktree?.path ?? null,
          next,
        },
      };
    }
    session.progress(`${launched}; Ctrl-C cancels it`);
    const report = reportOf(await finishDelegation(ref, started, signal), ref, session);
    return signal.aborted ? { ...report, exitCode: INTERRUPTED } : report;
  },
});

export const supervise = defineCommand({
  summary: "The process that watches an agent; run starts it by itself",
  args: { "<id>": "the delegation" },
  options: WRITE_OPTIONS,
  exitCodes: EXIT_CODES,
  async run(options, session, [id = ""]) {
    const { state } = await superviseRun(planRef(options, session), id, session.interruption());
    return { text: `OK: delegation ${id} ${state}`, json: { delegation_id: id, state } };
  },
});

function supervisorOf({ dir, caller }: PlanRef, id: string): string[] {
  const pane = caller?.name ? ["--pane", caller.name] : [];
  return [...selfCommand(), "delegate", "supervise", id, "--plan", dir, ...pane];
}

function withInPlaceHint(error: unknown, hint: string): unknown {
  if (!(error instanceof Refusal) || error.kind !== "denied" || BLOCKERS.includes(error.code)) return error;
  return new Refusal({
    kind: error.kind,
    code: error.code,
    message: error.message,
    next: `${error.next}\n${hint}`,
  });
}
