import { resolve } from "node:path";
import { openPlan } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { closureReport, receiptOf, runControl } from "@dwp/outcomes";
import { recordReview, saveReceipt } from "@dwp/outcomes/internal";
import { orThrow } from "@dwp/wire";
import { type CommandGroup, defineCommand } from "../shell/command.ts";
import { TASK_OPTION } from "./ledger/task.ts";
import { planRef, READ_OPTIONS, WRITE_OPTIONS, warnOfDamage } from "./shared/plan.ts";

const control = defineCommand({
  summary: "Run a check on the task's starting revision and on the present tree",
  options: {
    ...WRITE_OPTIONS,
    ...TASK_OPTION,
    criterion: {
      value: "AC",
      required: true,
      help: "a criterion with a regression or discrimination control",
    },
    command: { value: "CMD", help: "the declared check; may be left out" },
    artifact: {
      value: "PATH",
      repeatable: true,
      help: "a test file that the old leg needs, besides the policy's tests",
    },
    timeout: { value: "SECONDS", number: "integer", help: "for each leg; default: the policy's, else 600" },
  },
  async run(options, session) {
    const { task, criterion, command, artifact: artifacts, timeout: timeoutSeconds } = options;
    const request = { task, criterion, command, artifacts, timeoutSeconds, signal: session.interruption() };
    const result = await runControl(planRef(options, session), request);
    if (result.tail !== "") session.progress(result.tail);
    return {
      text: `OK: control pair verdict ${result.verdict} (${result.reason}) at seq ${result.seq}`,
      json: result,
    };
  },
});

const review = defineCommand({
  summary: "Record the plan's review",
  options: {
    ...WRITE_OPTIONS,
    state: { value: "STATE", required: true, help: "clean, critical, missing, error or incomplete" },
    finding: { value: "TEXT", help: "what the review found" },
  },
  async run(options, session) {
    const { state, finding } = options;
    const seq = await recordReview(planRef(options, session), state, finding);
    return { text: `OK: review ${state} recorded at seq ${seq}`, json: { state, seq } };
  },
});

const closure = defineCommand({
  summary: "Print how each criterion closed, or why it is open",
  options: { ...READ_OPTIONS, task: { value: "TASK", help: "only this task's criteria" } },
  async run(options, session) {
    const plan = openPlan(planRef(options, session));
    warnOfDamage(plan, session);
    const task = options.task === undefined ? undefined : orThrow(findTask(plan, options.task));
    return { json: closureReport(plan, task) };
  },
});

const receipt = defineCommand({
  summary: "Write the plan's verification receipt",
  options: {
    ...READ_OPTIONS,
    evaluator: {
      value: "KIND",
      choices: ["local", "fresh"],
      default: "local",
      help: "fresh needs DWP_FRESH_EVALUATOR",
    },
    out: { value: "FILE", help: "default: stdout" },
  },
  async run(options, session) {
    const plan = openPlan(planRef(options, session));
    warnOfDamage(plan, session);
    const json = receiptOf(plan, options.evaluator, session.env);
    const { satisfied, criteria, blocked } = json.totals;
    const summary = `OK: receipt ${options.out ?? "stdout"} (${satisfied}/${criteria} satisfied, ${blocked} blocked) sha256 ${json.receipt_sha256.slice(0, 16)}`;
    if (options.out === undefined) {
      session.progress(summary);
      return { json };
    }
    saveReceipt(plan, resolve(session.cwd, options.out), json);
    return { text: summary, json };
  },
});

export const command: CommandGroup = {
  summary: "Controls, reviews, closure and receipts",
  verbs: { control, review, closure, receipt },
};
