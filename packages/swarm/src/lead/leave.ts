/* How a lead's term ends: its branches are left in order, and the lead is passed on or released. */
import { publishRelease } from "@dwp/cluster/internal";
import { staysInCheckout } from "@dwp/config";
import { writePacket } from "@dwp/handoff";
import { tryRecordTrail } from "@dwp/handoff/internal";
import { type Plan, projectSnapshot } from "@dwp/ledger";
import { doneTasks, startedTaskIds } from "@dwp/ledger/queries";
import { awaitedBy, LEAD } from "@dwp/mail/internal";
import { branchOf, standInOf, stateOfBranch } from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import { execute } from "../effects/executor.ts";
import { progressOf } from "../rules/progress.ts";
import type { RunResult } from "../rules/results.ts";
import { hasRival } from "./rival.ts";

export async function leave(lead: Lead, result: RunResult): Promise<RunResult> {
  const { ref, options, leadership } = lead;
  const isPassedOn = result.outcome === "handed_over" || result.outcome === "stopped";
  const [to] = isPassedOn ? await leadership.standbys() : [];
  await execute(lead, [{ kind: "read_mail" }]);
  const plan = readPlan(ref);
  const stays = options.stay ?? staysInCheckout({ repository: plan.root });
  const showsResult = !stays && to === undefined && !(await hasRival(ref));
  // A lead that was stopped in its first moments has opened no branch.
  if (lead.tip) await execute(lead, [{ kind: "close_branches", showsResult }]);
  await projectSnapshot(ref);
  if (to !== undefined) {
    await writeLeadPacket(lead, plan);
    await lead.publish();
    await leadership.handOver(to);
    return { outcome: "handed_over", to };
  }
  const { branch, standIn } = await stateOfBranch(lead.shelf.repository, branchOf(plan));
  await lead.publish();
  await release(lead);
  if (options.remote !== undefined) await publishRelease(options.remote, ref, options.name);
  return {
    ...(isPassedOn ? { outcome: "stopped" } : result),
    ...(standIn && { standIn: standInOf(branch) }),
  };
}

export async function release({ leadership, ref }: Pick<Lead, "leadership" | "ref">): Promise<void> {
  await leadership.release();
  await tryRecordTrail({ ...ref, caller: { name: leadership.caller.name } });
}

async function writeLeadPacket({ ref, leadership, store, options }: Lead, plan: Plan): Promise<void> {
  const { name, epoch } = leadership.caller;
  const done = doneTasks(plan).map(({ id }) => id);
  const lanes = startedTaskIds(plan)
    .filter((task) => !done.includes(task))
    .map((task) => ({
      task,
      branch: branchOf(plan, task),
      last_turn: progressOf(plan, task).last?.ending ?? null,
    }));
  const intent = {
    // Under a task's name it would supersede that task's own packet.
    task: LEAD,
    reason: "lead_handover" as const,
    next: ["Rebuild from the plan's records and branches, and go on: dwp run"],
    open_asks: await awaitedBy(store, name),
    from: { pane: name, agent: "dwp run", profile: options.account },
    ...{ done, lanes, lead: name, epoch },
  };
  await writePacket(ref, { cwd: plan.root, intent });
}
