import { blockTask, unblockTask } from "@dwp/ledger";
import { defineCommand } from "../../shell/command.ts";
import { ACTOR_OPTIONS, actorOf, objectFlag } from "../shared/payload.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";
import { TASK_OPTION } from "./task.ts";

const OPTIONS = {
  ...WRITE_OPTIONS,
  ...TASK_OPTION,
  ...ACTOR_OPTIONS,
  note: { value: "TEXT", help: "kept with the event" },
} as const;

const REFUSALS = { exitCodes: { blocker_refused: 5 }, refusesOnStdout: true } as const;

export const blockCommand = defineCommand({
  summary: "Hold a task of a v8 plan until somebody unblocks it",
  options: {
    ...OPTIONS,
    json: {
      value: "OBJECT",
      required: true,
      help: "reason, needs, class (C1 to C7), and resolver (lead or human)",
    },
  },
  ...REFUSALS,
  async run(options, session) {
    const request = {
      task: options.task,
      note: options.note,
      actor: actorOf(options),
      fields: objectFlag("--json", options.json),
    };
    const {
      task,
      seq,
      class: name,
      resolver = "human",
    } = await blockTask(planRef(options, session), request);
    return {
      text: `OK: ${task} blocked at seq ${seq} (${name}, resolver ${resolver})`,
      json: { task, seq, class: name, resolver },
    };
  },
});

export const unblockCommand = defineCommand({
  summary: "Lift a task's blocker; one that waits for a human is a person's to lift",
  options: OPTIONS,
  ...REFUSALS,
  async run(options, session) {
    const request = { task: options.task, note: options.note, actor: actorOf(options) };
    const { task, seq } = await unblockTask(planRef(options, session), request);
    return { text: `OK: ${task} unblocked at seq ${seq}`, json: { task, seq } };
  },
});
