import { redo } from "@dwp/mail";
import { someOf } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";
import { sequelOf } from "./sequel.ts";
import { BY_OPTION, presentSpeaker } from "./speaker.ts";

export const command = defineCommand({
  summary: "Resume a task or check it again; with a reason, send it back to an agent",
  args: { "<task>": "the task", "[why]": "what must change, in quotes; the task may be done already" },
  options: { ...BY_OPTION, ...WRITE_OPTIONS },
  async run(options, session, [named = "", why]) {
    const ref = planRef(options, session);
    const { seq, task, reopened } = await redo(ref, {
      ...(await presentSpeaker(ref, options, session)),
      task: named,
      why,
    });
    const { running, next } = await sequelOf(ref, task, session);
    const dependants = reopened.filter((id) => id !== task);
    const resumed =
      reopened.length > 0
        ? "is open again, and will be gated as it is"
        : "goes on. Work that is finished is only gated again";
    const lines = [
      `${task} ${why === undefined ? resumed : "goes back to an agent, with your words"}.`,
      ...(dependants.length > 0 ? [`After it, these are checked again: ${someOf(dependants)}.`] : []),
      `Next: ${next}`,
    ];
    return { text: lines.join("\n"), json: { seq, task, why: why ?? null, reopened, running, next } };
  },
});
