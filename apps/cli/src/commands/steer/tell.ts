import { tell } from "@dwp/mail";
import { defineCommand } from "../../shell/command.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";
import { sequelOf } from "./sequel.ts";
import { BY_OPTION, presentSpeaker } from "./speaker.ts";

export const command = defineCommand({
  summary: "Give your words to a task's agent",
  args: { "<task>": "the task", "<text>": "your words in quotes, kept word for word" },
  options: {
    now: { help: "end the turn that is under way, keeping its edits" },
    ...BY_OPTION,
    ...WRITE_OPTIONS,
  },
  async run(options, session, [named = "", text = ""]) {
    const ref = planRef(options, session);
    const { now } = options;
    const { seq, task, isMidTurn } = await tell(ref, {
      ...(await presentSpeaker(ref, options, session)),
      task: named,
      text,
      now,
    });
    const { running, next } = await sequelOf(ref, task, session);
    const when = now
      ? "Its turn ends now, with its edits kept, and the next begins with your words."
      : "Its agent gets your words in another turn, once this one has ended. To end it sooner, use --now.";
    return {
      text: [
        `Told ${task}, at seq ${seq}.`,
        running && isMidTurn ? when : "Your words are in its next brief.",
        `Next: ${next}`,
      ].join("\n"),
      json: { seq, task, text, now, running, next },
    };
  },
});
