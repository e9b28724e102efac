import { appendRaw, completeTask, openPlan, runGate, startTask } from "@dwp/ledger";
import { transact } from "@dwp/ledger/internal";
import { approvedPlan, type PlanSketch } from "#kit/plan.ts";
import { contextFold, contextManifest } from "../src/index.ts";

/** An approved plan, with shortcuts for its task T-a. */
export async function samplePlan(sketch: PlanSketch = {}) {
  const plan = await approvedPlan(sketch);
  const { ref } = plan;
  return {
    ...plan,
    open: () => openPlan(ref, { folds: [contextFold] }),
    manifest: (task = "T-a") => contextManifest(ref, task),
    start: () => startTask(ref, { task: "T-a" }),
    gate: () => runGate(ref, { task: "T-a", criterion: "AC-a", reuse: false }),
    complete: () => completeTask(ref, { task: "T-a" }),
    observe: (statement) =>
      appendRaw(ref, { type: "observation", payload: { statement, trust: "asserted" } }),
    /** Writes events as they are, as another implementation might. */
    record: (...drafts) => transact(ref, {}, ({ append }) => drafts.map((draft) => append(draft))),
  };
}

export const referenceRun = (exit_code, more = {}) => ({
  type: "gate_run",
  task: "T-a",
  criterion: "AC-a",
  command: "grep ok src/a.txt",
  cwd: ".",
  timeout_seconds: 1,
  exit_code,
  trust: "observed",
  evidence_path: "gates/a.log",
  ...more,
});

export const pair = (oldLeg, more = {}) => ({
  type: "control_pair",
  criterion: "AC-a",
  check_artifacts: ["src/a.txt"],
  starting_fingerprint: { revision: "abc", dirty: "" },
  old_leg: oldLeg ? { available: true, outcome: oldLeg } : { available: false },
  new_leg: { outcome: "PASS", log: "new.log" },
  verdict: { FAIL: "discriminating", PASS: "non_discriminating" }[oldLeg] ?? "control_unavailable",
  trust: "observed",
  evidence_path: "gates/old.log",
  ...more,
});
