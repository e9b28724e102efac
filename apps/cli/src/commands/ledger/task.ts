import { signOff, startTask } from "@dwp/ledger";
import { checkInvariants } from "@dwp/ledger/internal";
import { Refusal } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { confirmAtTerminal } from "../shared/confirm.ts";
import { ACTOR_OPTIONS, actorOf } from "../shared/payload.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";

export const TASK_OPTION = { task: { value: "TASK", required: true, help: "the task's id" } } as const;

export const startCommand = defineCommand({
  summary: "Open an attempt at a task",
  options: {
    ...WRITE_OPTIONS,
    ...TASK_OPTION,
    ...ACTOR_OPTIONS,
    restart: { help: "open a new attempt even if there is one; earlier evidence no longer counts" },
  },
  exitCodes: { denied: 3 },
  async run(options, session) {
    const request = {
      task: options.task,
      restart: options.restart || "if_changed",
      actor: actorOf(options),
    } as const;
    const { task, seq, outcome, revision, savedPaths } = await startTask(planRef(options, session), request);
    if (outcome === "already_done")
      session.warn(`${task} is done, and nothing changed. --restart reopens it.`);
    const tree = savedPaths === 0 ? "clean" : `dirty: ${savedPaths} path(s) - saved as that private commit`;
    return {
      text: `OK: task_start ${task} at seq ${seq} (starting fingerprint ${revision.slice(0, 12)}, ${tree})`,
      json: { task, seq, outcome, revision, saved_paths: savedPaths },
    };
  },
});

export const completeCommand = defineCommand({
  summary: "Accept a task as done, if its evidence holds for the files as they are now",
  options: { ...WRITE_OPTIONS, ...TASK_OPTION },
  exitCodes: { denied: 4 },
  async run(options, session) {
    const request = { task: options.task, signal: session.interruption() };
    const { completeGated } = await import("@dwp/outcomes/internal");
    const { task, criteria, alreadyDone } = await completeGated(planRef(options, session), request);
    return {
      text: `OK: ${task} criteria satisfied: ${criteria.join(", ")}`,
      json: { task, criteria, already_done: alreadyDone },
    };
  },
});

export const signoffCommand = defineCommand({
  summary: "Record a person's word that a criterion holds",
  options: {
    ...WRITE_OPTIONS,
    criterion: { value: "AC", required: true, help: "a criterion that accepts asserted evidence" },
    authority: { value: "NAME", help: "who signs (required)" },
    "evidence-path": { value: "FILE", help: "what they looked at or wrote (required)" },
    task: { value: "TASK", help: "default: the first task that lists the criterion" },
  },
  async run(options, session) {
    const { authority, criterion, task, "evidence-path": evidencePath } = options;
    // The standard gives these two exit 1, not the usage code.
    if (authority === undefined || evidencePath === undefined) {
      throw new Refusal({
        code: "usage",
        message: "A sign-off needs --authority and --evidence-path.",
        next: "dwp ledger signoff --help",
      });
    }
    const ref = planRef(options, session);
    const confirmed = await confirmAtTerminal(`Sign off ${criterion} as ${authority}?`, session);
    const signed = await signOff(ref, { authority, criterion, task, evidencePath, confirmed });
    return {
      text: `OK: signoff ${signed.criterion} by ${signed.authority} at seq ${signed.seq} (asserted: a human claim, never executed)`,
      json: { ...signed, confirmed },
    };
  },
});

export const invariantsCommand = defineCommand({
  summary: "Run the policy's invariant checks that have not passed on this tree",
  options: WRITE_OPTIONS,
  async run(options, session) {
    const runs = await checkInvariants(planRef(options, session), { signal: session.interruption() });
    const failed = runs.filter(({ passed }) => !passed);
    for (const { tail } of failed) session.progress(tail);
    const lines = runs.map(({ id, passed, log }) => `${id}: ${passed ? "pass" : "fail"} (log ${log})`);
    return {
      text: lines.join("\n") || "OK: no invariant check is due",
      json: { runs },
      exitCode: failed.length > 0 ? 1 : 0,
    };
  },
});
