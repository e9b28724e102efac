// Leads one task of a plan, from its pool to its checks. Usage: node lead.js PLAN_FOLDER TASK PROGRAM...
import { userInfo } from "node:os";
import { claimLead, releaseLead } from "@dwp/handoff";
import { finishTask } from "@dwp/outcomes";
import { summarizePlan } from "@dwp/report";
import { declareAccounts, delegateTask, integrateDelegation } from "@dwp/runner";

const [dir, task, ...command] = process.argv.slice(2);
const ref = { dir, caller: { name: "sample" }, warn: console.warn };

const account = { name: "mine", kind: "command", via: "nice", command };
await declareAccounts(ref, [account], { authority: userInfo().username });
await claimLead(ref);
try {
  const { id, state, reason } = await delegateTask(ref, { task });
  if (state !== "completed") throw new Error(reason);
  await integrateDelegation(ref, { id });
  await finishTask(ref, { task });
} finally {
  await releaseLead(ref);
}
for (const { id, state } of (await summarizePlan(ref)).tasks) console.log(`${id}: ${state}`);
