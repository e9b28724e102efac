import { resolve } from "node:path";
import { defineCommand } from "../../shell/command.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";
import { TASK_OPTION } from "./task.ts";

export const proveCommand = defineCommand({
  summary: "Plant a defect in a throw-away workspace, and record whether the check catches it",
  options: {
    ...WRITE_OPTIONS,
    ...TASK_OPTION,
    criterion: { value: "AC", help: "a criterion in the task's gate_intent" },
    patch: { value: "FILE", required: true, help: "a diff that breaks the work" },
    timeout: { value: "SECONDS", number: "decimal", help: "default: the policy's, else 600" },
  },
  async run(options, session) {
    const { proveCheck } = await import("@dwp/outcomes");
    const proof = await proveCheck(planRef(options, session), {
      task: options.task,
      criterion: options.criterion,
      patchPath: resolve(session.cwd, options.patch),
      timeoutSeconds: options.timeout,
      signal: session.interruption(),
    });
    const where = `(seq ${proof.seq}, log ${proof.log})`;
    const text = proof.caught
      ? `OK: the check of ${proof.criterion} failed on the planted defect, so it is proven ${where}`
      : `UNPROVEN: the check of ${proof.criterion} passed with the planted defect ${where}\nNext: Add a test that the defect breaks, then run this again.`;
    return { text, json: proof, exitCode: proof.caught ? 0 : 1 };
  },
});

export const exportCommand = defineCommand({
  summary: "Copy the whole plan, screened for secrets, to a folder that is fit to commit",
  options: {
    ...WRITE_OPTIONS,
    dest: { value: "DIR", required: true, help: "a new folder, or an earlier export of this plan" },
  },
  async run(options, session) {
    const { dest } = options;
    const { exportPlan } = await import("@dwp/outcomes");
    const { files, redacted, missingEvidence } = await exportPlan(
      planRef(options, session),
      resolve(session.cwd, dest),
    );
    return {
      text: `OK: exported ${files.length} file(s) to ${dest}`,
      json: { dest, files, redacted, missing_evidence: missingEvidence },
    };
  },
});
