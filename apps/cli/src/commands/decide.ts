import { decide } from "@dwp/mail";
import { defineCommand } from "../shell/command.ts";
import { planRef, WRITE_OPTIONS } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Record a choice that you made without asking, and how to undo it",
  options: {
    task: { value: "TASK", help: "the task that it concerns; default: a lane's own, else the whole plan" },
    option: { value: "TEXT", repeatable: true, help: "an option that you considered; repeat it for each" },
    choice: { value: "TEXT", required: true, help: "the option that you took" },
    reason: { value: "TEXT", required: true, help: "why" },
    undo: { value: "TEXT", required: true, help: "how to take it back" },
    ...WRITE_OPTIONS,
  },
  async run(options, session) {
    const decided = await decide(planRef(options, session), { ...options, options: options.option });
    const { task = null, seq = null, choice } = decided;
    const where = seq === null ? "Sent to the lead" : `Recorded at seq ${seq}`;
    return { text: `${where}: ${choice}`, json: { ...decided, task, seq } };
  },
});
