import {
  type CloseRequest,
  delegationsOf,
  openWithDelegations,
  type Recorded,
  recordCancel,
  recordCollect,
  recordLaunch,
} from "@dwp/delegation";
import type { PlanRef } from "@dwp/ledger";
import { type Command, type CommandGroup, defineCommand } from "../../shell/command.ts";
import { ABILITY_OPTIONS, capsOf } from "../shared/abilities.ts";
import { ACTOR_OPTIONS, actorOf, objectFlag } from "../shared/payload.ts";
import { planRef, READ_OPTIONS, WRITE_OPTIONS, warnOfDamage } from "../shared/plan.ts";

type Write = (ref: PlanRef, request: CloseRequest & { caps: ReturnType<typeof capsOf> }) => Promise<Recorded>;

const observe = defineCommand({
  summary: "Print each delegation's latest state",
  options: {
    ...READ_OPTIONS,
    task: { value: "TASK", help: "only this task's" },
    json: { value: "OBJECT", help: "ignored, as in the standard" },
  },
  async run(options, session) {
    const plan = openWithDelegations(planRef(options, session));
    warnOfDamage(plan, session);
    const { task: wanted } = options;
    const rows = delegationsOf(plan).flatMap(({ id, task, state, seq, launch, resultPath = null }) => {
      if (!launch || (wanted !== undefined && task !== wanted && task !== `T-${wanted}`)) return [];
      const { transport, via } = launch;
      return [{ delegation_id: id, result_path: resultPath, seq, state, task, transport, via }];
    });
    return { json: rows };
  },
});

export const delegateCommand: CommandGroup = {
  summary: "Record a delegate that you start yourself; dwp delegate starts one for you",

  verbs: {
    launch: writer(
      "Record a launch, before the delegate starts",
      "transport, via, prompt_digest; optionally delegation_id, kind, profile, target, note, and worktree (null: read-only)",
      recordLaunch,
    ),
    observe,
    collect: writer(
      "Record how a delegate ended",
      "delegation_id, state (completed or failed), result_path, note",
      recordCollect,
    ),
    cancel: writer("Record that you stopped a delegate", "delegation_id, note", recordCancel),
  },
};

function writer(summary: string, fields: string, write: Write): Command {
  return defineCommand({
    summary,
    options: {
      ...WRITE_OPTIONS,
      task: { value: "TASK", required: true, help: "the task's id" },
      json: { value: "OBJECT", default: "{}", help: fields },
      caps: ABILITY_OPTIONS.caps,
      ...ACTOR_OPTIONS,
    },
    exitCodes: { denied: 5 },
    refusesOnStdout: true,
    async run(options, session) {
      const payload = objectFlag("--json", options.json);
      const request = { task: options.task, payload, actor: actorOf(options), caps: capsOf(options) };
      const { id, task, state, seq } = await write(planRef(options, session), request);
      return {
        text: `OK: delegation ${id} ${state} at seq ${seq} (asserted until the task's own gate has run)`,
        json: { delegation_id: id, task, state, seq },
      };
    },
  });
}
