/* An agent that writes a task's hidden tests, in a workspace that is deleted before any writer starts. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Task } from "@dwp/contract";
import type { Run } from "@dwp/delegation/internal";
import { findSecret, isFile, resolveInside } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { hiddenFilesOf, keepTestersFiles } from "@dwp/outcomes/internal";
import { type AgentPlace, collectRun, composeBrief, launchAgent } from "@dwp/runner/internal";
import { otherTaskSections } from "@dwp/runner/internal/briefs";
import { discard } from "@dwp/workspace";
import { branchOf } from "@dwp/workspace/internal";
import { type Lead, readPlan, write } from "../context.ts";
import type { EffectOf, Happening } from "../rules/effects.ts";
import { testerEnded } from "../rules/hidden-progress.ts";
import { progressOf } from "../rules/progress.ts";
import { nextRunId } from "../rules/runs.ts";
import { answersFor } from "./brief.ts";
import { checkOutFor } from "./lanes.ts";

const ownerFor = (task: string): string => `${task}.tests`;

export async function launchTester(lead: Lead, { step }: EffectOf<"launch_tester">): Promise<Happening> {
  const { task, account } = step;
  const plan = readPlan(lead.ref);
  const owner = ownerFor(task.id);
  const { workspace, setupFailure } = await checkOutFor(lead, plan, "lane", { owner, commit: lead.tip });
  if (setupFailure) throw setupFailure;
  const worktree = {
    path: workspace.path,
    cwd: workspace.cwd,
    branch: branchOf(plan, owner),
    base: lead.tip,
  };
  // `in_place` keeps the tester on this machine. A worker would send its tests back on the task's branch, for all to read.
  const place = { mode: "in_place", worktree } as const;
  const brief = await testerBrief(lead, plan, task, place);
  lead.signal.throwIfAborted();
  const launch = {
    id: nextRunId(plan, task.id),
    task: task.id,
    account,
    place,
    brief,
    role: "tester",
  } as const;
  return {
    kind: "launched",
    step,
    run: await launchAgent(lead.ref, { ...launch, abilities: lead.abilities }),
  };
}

/** Takes the files that were asked for, and nothing else that the tester did. */
export async function collectTests(lead: Lead, run: Run): Promise<void> {
  const plan = readPlan(lead.ref);
  const task = plan.index.tasks.get(run.task);
  const { status } = (await collectRun(lead.ref, run)).outcome;
  const workspace = lead.workspaces.find("lane", ownerFor(run.task));
  const hadTurn = workspace !== undefined && (status === "finished" || status === "failed");
  if (task && hadTurn) {
    const paths = pathsToWrite(plan, task).filter(
      (path) => resolveInside(workspace.cwd, path) && isFile(join(workspace.cwd, path)),
    );
    const files = paths.map((path) => ({ path, content: readFileSync(join(workspace.cwd, path)) }));
    keepTestersFiles(
      plan,
      task,
      files.filter(({ content }) => !findSecret(content.toString())),
    );
  }
  if (workspace) await discard(workspace);
  lead.workspaces.release(ownerFor(run.task));
  await write(lead.ref, ({ append }) =>
    append(testerEnded.draft({ task: run.task, id: run.id, had_turn: hadTurn })),
  );
}

function pathsToWrite(plan: Plan, task: Task): string[] {
  const { files, missing } = hiddenFilesOf(plan, task);
  return [...missing, ...files.filter(({ by }) => by === "tester").map(({ path }) => path)];
}

async function testerBrief(lead: Lead, plan: Plan, task: Task, place: AgentPlace): Promise<string> {
  const paths = pathsToWrite(plan, task).join(", ");
  const earlier = hiddenFilesOf(plan, task).files.filter(({ by }) => by === "tester");
  return composeBrief(plan, {
    task,
    place,
    assignment: `You are this task's tester. Do not do the task. Write its tests, in ${paths}. Another agent then does the task without seeing them, and must pass them.`,
    history: [
      { title: "What was wrong with the last tests", quoted: progressOf(plan, task.id).hiddenTests?.wanted },
      ...earlier.map(({ path, content }) => ({ title: `The last ${path}`, quoted: content.toString() })),
    ],
    sections: [
      ...(await otherTaskSections(plan, task)),
      ...answersFor(plan, (asked) => asked === undefined || asked === task.id),
    ],
    ownRules: [
      `Write only ${paths}, in ${place.worktree?.cwd}. Any other change is thrown away.`,
      "Test every part of what the task asks for, with several inputs each, so that half the work or a special case fails.",
      "Rely only on names and behaviour that the task states or that exist already. Any right solution must pass.",
      "Give each test a plain name that says which behaviour it checks: a writer sees only the names of those that fail.",
      "Run the check. The tests must fail now, for want of the work. Keep to the project's style and lint rules.",
      "Do not quote the tests in your last message. Never write down a secret.",
    ],
    env: lead.ref.env,
  });
}
