import { isPlanComplete, openPlan } from "@dwp/ledger";
import { nextStepOf, taskCard, taskCardText } from "@dwp/report";
import { leadOf, otherLead } from "@dwp/report/internal";
import { withPlanFlag } from "@dwp/wire/internal";
import { defineCommand } from "../shell/command.ts";
import { planRef, READ_OPTIONS, warnOfDamage } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Show the task to work on, and the next command",
  options: READ_OPTIONS,
  async run(options, session) {
    const ref = planRef(options, session);
    const plan = openPlan(ref);
    warnOfDamage(plan, session);
    const { task, step } = nextStepOf(plan, otherLead(ref, await leadOf(ref)));
    const next = withPlanFlag(step, options.plan);
    const card = task && taskCard(plan, task);
    const complete = !task && isPlanComplete(plan);
    const idle = complete ? `Every task of ${plan.contract.plan} is done.` : "No task can be worked on now.";
    return {
      text: `${card ? taskCardText(card) : idle}\nNext: ${next}`,
      json: { plan: plan.contract.plan, complete, task: card ?? null, next },
    };
  },
});
