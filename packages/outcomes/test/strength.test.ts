import { completeTask, proofOf, runGate, startTask } from "@dwp/ledger";
import { transact, workExamined } from "@dwp/ledger/internal";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";

const task = { task: "a" };
const PLAIN = { task: "T-a", doubts: [], notes: [], excused: 0, hidden: 0, need_work: [] };

test.for([
  [1, "fair", "1 new test passes only with the work, written by its own author"],
  [3, "strong", "2 existing tests pass only with the work"],
])(
  "a test from the task's own first attempt makes no proof strong: %i fixed",
  async ([fixed, level, reason]) => {
    const { ref, repo, open } = await approvedPlan();
    const examined = (counts) =>
      transact(ref, {}, ({ append }) => append(workExamined.draft({ ...PLAIN, ...counts })));
    await startTask(ref, task);
    await examined({ added: 1, fixed: 0 });
    await startTask(ref, { ...task, restart: true });
    repo.write({ "src/a.txt": "ok\n" });
    await runGate(ref, { ...task, criterion: "a" });
    await examined({ added: 0, fixed });
    await completeTask(ref, task);
    expect(proofOf(open(), open().contract.tasks[0])).toMatchObject({ level, reason });
  },
);
