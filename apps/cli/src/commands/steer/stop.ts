import { stop } from "@dwp/mail";
import { isRunning } from "@dwp/mail/internal";
import { defineCommand } from "../../shell/command.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "../shared/plan.ts";
import { BY_OPTION, presentSpeaker } from "./speaker.ts";

export const command = defineCommand({
  summary: "Park one task, or the run, once the turns that are under way have ended",
  args: { "[task]": "the task; default: the whole run" },
  options: { now: { help: "end those turns now, keeping their edits" }, ...BY_OPTION, ...WRITE_OPTIONS },
  async run(options, session, [named]) {
    const ref = planRef(options, session);
    const { now } = options;
    const running = await isRunning(ref);
    const { seq, task, isMidTurn } = await stop(ref, {
      ...(await presentSpeaker(ref, options, session)),
      task: named,
      now,
    });
    const forPlan = (step: string): string => stepForPlan(step, ref.dir, session);
    const next = forPlan(task ? `dwp redo ${task}` : "dwp run");
    const json = { seq: seq ?? null, task: task ?? null, now, running, next };
    if (seq === undefined) return { text: "No run is going, so there is nothing to stop.", json };

    const turns = task ? "Its turn" : "Each turn that is under way";
    const sooner = forPlan(["dwp stop", task, "--now"].filter(Boolean).join(" "));
    const ending = now
      ? `${turns} ends now, with its edits kept.`
      : `${turns} may finish first. Not to wait: ${sooner}`;
    const lines = [
      task ? `${task} is stopped, and so are the tasks that wait for it.` : "The run will park.",
      ...(running && isMidTurn ? [ending] : []),
      `To go on: ${next}`,
    ];
    return { text: lines.join("\n"), json };
  },
});
