import { openPlan, startTask } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { stepOfTask, taskCard, taskCardText } from "@dwp/report";
import { orThrow } from "@dwp/wire";
import { withPaneFlag, withPlanFlag } from "@dwp/wire/internal";
import { defineCommand } from "../shell/command.ts";
import { planRef, WRITE_OPTIONS } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Begin a task",
  args: { "<task>": "its id, with or without T-" },
  options: {
    ...WRITE_OPTIONS,
    restart: { help: "begin again, even if it is done; earlier evidence no longer counts" },
  },
  exitCodes: { denied: 3 },
  async run(options, session, [name = ""]) {
    const ref = planRef(options, session);
    const { seq, outcome } = await startTask(ref, { task: name, restart: options.restart });
    const plan = openPlan(ref);
    const task = orThrow(findTask(plan, name));
    const card = taskCard(plan, task);
    const { step, followsWork } =
      outcome === "already_done" ? { step: "dwp next", followsWork: false } : stepOfTask(plan, task);
    const next = withPaneFlag(withPlanFlag(step, options.plan), options.pane);
    const afterWork = followsWork
      ? `do the work, then ${next.charAt(0).toLowerCase()}${next.slice(1)}`
      : next;
    const text = {
      started: `Started ${taskCardText(card)}\nNext: ${afterWork}`,
      already_started: `Already under way: ${taskCardText(card)}\nNext: ${next}`,
      already_done: `${task.id} is done, and nothing changed. --restart reopens it.\nNext: ${next}`,
    }[outcome];
    return { text, json: { task: card, seq, outcome, next } };
  },
});
