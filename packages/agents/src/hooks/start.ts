import { contextFold, deriveManifest, manifestMarkdown } from "@dwp/context";
import type { Task } from "@dwp/contract";
import { waitingPackets } from "@dwp/handoff";
import { isPlanComplete, openPlan, type Plan } from "@dwp/ledger";
import { selectorOf } from "@dwp/ledger/folder";
import { isDelegate } from "@dwp/ledger/rules";
import { nextStepOf, taskCard, taskCardText } from "@dwp/report";
import { withPlanFlag } from "@dwp/wire/internal";
import { shellWord } from "@dwp/wire/shell";
import type { HookCall } from "./call.ts";
import { isAmbiguous, unfinishedPlans } from "./plans.ts";

const RULES =
  "A task counts as done only when dwp has run its check. The tools of the dwp server do what the commands of the same name do.";

/** A session begins, resumes or has been compacted: tell it where the plan stands. */
export async function onStart(call: HookCall): Promise<string | undefined> {
  const blocks = await blocksFor(call);
  if (blocks.length === 0) return undefined;
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: blocks.join("\n\n") },
  });
}

async function blocksFor(call: HookCall): Promise<string[]> {
  try {
    const plan = openPlan(call.ref(), { folds: [contextFold] });
    return await (isDelegate(call.session.env) ? forLane : forLead)(plan, call);
  } catch (error) {
    if (isAmbiguous(error)) return choiceOfPlans(call);
    throw error;
  }
}

async function forLead(plan: Plan, { pane, session }: HookCall): Promise<string[]> {
  if (isPlanComplete(plan)) return [];
  const { task, step } = nextStepOf(plan);
  const selector = selectorOf(plan.dir, session);
  const hasPacket = waitingPackets(plan).some((one) => one.task === task?.id && one.author !== pane);
  const advice =
    task && hasPacket
      ? `An earlier agent left a packet for ${task.id}. Take it up first: dwp handoff accept --task ${task.id} --pane ${shellWord(pane)}`
      : `When you work on the plan, the next step is: ${step}`;
  return [
    `This repository has a dwp plan under way, ${plan.contract.plan}. ${RULES}`,
    ...(selector
      ? [
          `It has other plans too, so give each command --plan ${shellWord(selector)}, and each tool its \`plan\`.`,
        ]
      : []),
    withPlanFlag(advice, selector),
    ...(task ? await taskBlocks(plan, task) : []),
  ];
}

/** A lane's brief holds its task, so it needs reminding only after a resume or a compaction. */
async function forLane(plan: Plan, { input, session }: HookCall): Promise<string[]> {
  const task = plan.index.tasks.get(session.env.DWP_TASK ?? "");
  if (!task || input.source === "startup") return [];
  return [
    `A lead gave you ${task.id}. It keeps the records and runs the gates, so leave to it any dwp command that the manifest names.`,
    ...(await taskBlocks(plan, task)),
  ];
}

function choiceOfPlans({ session }: HookCall): string[] {
  const lines = unfinishedPlans(session).map(({ contract }) => `- dwp next --plan ${contract.plan}`);
  if (lines.length === 0) return [];
  return [
    `This repository has several dwp plans under way. ${RULES} Give each command --plan, and each tool its \`plan\`. When you work on one, begin with:`,
    lines.join("\n"),
  ];
}

async function taskBlocks(plan: Plan, task: Task): Promise<string[]> {
  return [taskCardText(taskCard(plan, task)), manifestMarkdown(await deriveManifest(plan, task.id))];
}
