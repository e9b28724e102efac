import { CLASS_LIST, escalate } from "@dwp/mail";
import { defineCommand } from "../shell/command.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Stop a task for a question that only a person can answer",
  options: {
    task: { value: "TASK", help: "the task that must wait; default: a lane's own, else the whole plan" },
    class: { value: "CLASS", help: `why a person is needed: ${CLASS_LIST}` },
    question: { value: "TEXT", required: true, help: "what you need to know" },
    ...WRITE_OPTIONS,
  },
  async run(options, session) {
    const ref = planRef(options, session);
    const escalated = await escalate(ref, options);
    const { task = null, seq = null, outcome } = escalated;
    const subject = `${escalated.class} for ${task ?? "the plan"}`;
    const answering = stepForPlan(
      `Next: a person runs dwp answer --seq ${seq} "THE ANSWER"`,
      ref.dir,
      session,
    );
    const text = {
      recorded: `Escalated ${subject}, at seq ${seq}.\n${answering}`,
      already_open: `Already open: ${subject}, at seq ${seq}.\n${answering}`,
      sent: `Sent to the lead: ${subject}.\nNext: end your turn. The task resumes with the answer.`,
    }[outcome];
    return { text, json: { ...escalated, task, seq } };
  },
});
