import { runGate } from "@dwp/ledger";
import { findReusableRun } from "@dwp/ledger/internal";
import { isBlank, parseDocument, Refusal } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { gateJson, showFailure } from "../shared/gate-output.ts";
import { planRef, READ_OPTIONS, WRITE_OPTIONS } from "../shared/plan.ts";
import { TASK_OPTION } from "./task.ts";

const CHECK_OPTIONS = {
  ...TASK_OPTION,
  criterion: { value: "AC", help: "a criterion in the task's gate_intent" },
  json: { value: "CMD", help: "the declared check, as a JSON string or array of words; may be left out" },
  selection: { value: "LABEL", help: "tells otherwise equal runs apart in the cache" },
} as const;

export const gateCommand = defineCommand({
  summary: "Run a criterion's declared check and record the result",
  options: {
    ...WRITE_OPTIONS,
    ...CHECK_OPTIONS,
    timeout: { value: "SECONDS", number: "decimal", help: "default: the policy's, else 600" },
    "no-reuse": { help: "run it even if it has passed on this very tree" },
  },
  async run(options, session) {
    const { task, criterion, selection } = options;
    const command = commandOf(options.json);
    const result = await runGate(planRef(options, session), {
      task,
      criterion,
      command,
      selection,
      timeoutSeconds: options.timeout,
      reuse: !options["no-reuse"],
      signal: session.interruption(),
    });
    showFailure(result, session);
    const where = `(fingerprint ${result.fingerprint.slice(0, 12)}, log ${result.log})`;
    return {
      text: result.reused
        ? `REUSED: exit ${result.exitCode} ${where}`
        : `RAN: exit ${result.exitCode}, seq ${result.seq} ${where}`,
      json: gateJson(result),
      exitCode: result.exitCode === 0 ? 0 : 1,
    };
  },
});

export const reuseCommand = defineCommand({
  summary: "Say whether a check has passed on this very tree; run nothing",
  options: { ...READ_OPTIONS, ...CHECK_OPTIONS },
  async run(options, session) {
    const { task, criterion, selection } = options;
    const command = commandOf(options.json);
    const { fingerprint, run } = await findReusableRun(planRef(options, session), {
      task,
      criterion,
      command,
      selection,
    });
    if (!run)
      return {
        text: `NO EVIDENCE for fingerprint ${fingerprint.slice(0, 12)}`,
        json: { fingerprint, evidence: null },
        exitCode: 1,
      };
    return {
      text: `EVIDENCE exit ${run.exitCode} log ${run.evidencePath} seq ${run.seq}`,
      json: { fingerprint, evidence: { exit_code: run.exitCode, log: run.evidencePath, seq: run.seq } },
    };
  },
});

function commandOf(typed: string | undefined): string | string[] | undefined {
  if (typed === undefined) return undefined;
  const document = parseDocument(typed, "--json");
  const value = document instanceof Refusal ? undefined : document.value;
  const isWord = (word: unknown): word is string => typeof word === "string" && !isBlank(word);
  if (isWord(value) || (Array.isArray(value) && value.length > 0 && value.every(isWord))) return value;
  throw usageError(
    `--json must be a JSON string such as '"npm test"', or an array of words.`,
    "Leave --json out to run the declared check.",
  );
}
