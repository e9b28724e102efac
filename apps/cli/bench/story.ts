import type { Task } from "@dwp/contract";
import type { Actor, EventDraft } from "@dwp/journal";
import { checkKey, taskDone } from "@dwp/ledger/internal";
import { sha256 } from "@dwp/wire";

/** The output of every check. */
export const LOG = `${"ok - reads a row and its header\n".repeat(30)}--- exit ---\n`;

const AGENT: Actor = { kind: "agent", identity: "caller" };
const COMMIT = sha256("commit").slice(0, 40);

/** One attempt at a task, of `length` events from `start` on: a start, ordinary work, and perhaps its completion. */
export function* attempt(task: Task, start: number, length: number, isDone: boolean): Generator<EventDraft> {
  const fingerprint = { revision: COMMIT, dirty: "" };
  const mark = { baseline: COMMIT, head: COMMIT };
  yield { type: "task_start", task: task.id, fingerprint, actor: AGENT, mark };
  const end = start + length - (isDone ? 2 : 0);
  for (let seq = start + 1; seq < end; seq += 1) yield work(task, seq);
  if (!isDone) return;
  const pass = gateRun(task, end, 0);
  yield pass;
  yield taskDone.draft({ task: task.id, attempt: start, evidence: { [pass.criterion]: end } });
}

/** Of each 100 events: 10 gate runs and 5 refusals, all sealed; 15 samples, 5 selections and 65 observations. */
function work(task: Task, seq: number): EventDraft {
  const turn = seq % 20;
  if (turn === 2 || turn === 12) return gateRun(task, seq, 1);
  if (turn === 3) {
    const reason = "the newest run of its check failed";
    return { type: "refusal", subject: task.id, stage: "gate", reason, mark: {} };
  }
  if (turn === 4) return { type: "selection", task: task.id, priority_boost: false };
  if (turn % 6 === 5) {
    const value = seq / 1000 + 0.0005;
    return { type: "resource_sample", source: "agent", unit: "usd", value, trust: "asserted", actor: AGENT };
  }
  const statement = `The importer now reads row ${seq}; the header's order still needs a test.`;
  return { type: "observation", statement, trust: "asserted", actor: AGENT };
}

function gateRun({ id, gate_intent }: Task, seq: number, exitCode: number): EventDraft<"gate_run"> {
  const { criterion, check } = gate_intent[0] as Task["gate_intent"][number];
  const fingerprint = sha256(String(seq));
  return {
    type: "gate_run",
    task: id,
    criterion,
    command: check,
    cwd: "/home/someone/work/importer",
    timeout_seconds: 600,
    exit_code: exitCode,
    trust: "observed",
    evidence_path: `gates/${id}/${seq}-check.log`,
    mark: { check: checkKey(check), tree: fingerprint.slice(0, 40), log: sha256(LOG), fingerprint },
  };
}
