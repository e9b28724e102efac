/* Starting a writer, seeing it to its end, and gathering what it left. */
import { attend } from "@dwp/cluster/internal";
import {
  briefOf,
  DelegationRefused,
  hasHitLimit,
  outcomeOf,
  type Run,
  readRun,
} from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { restOf } from "@dwp/pool";
import { recordLimit } from "@dwp/pool/internal";
import { declaredPool } from "@dwp/runner";
import { type Collected, collectRun, launchAgent, stopRun } from "@dwp/runner/internal";
import { Refusal } from "@dwp/wire";
import { lend } from "@dwp/workspace";
import { branchOf, noteOf } from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import type { EffectOf, Happening } from "../rules/effects.ts";
import { mayResume } from "../rules/endings.ts";
import { isDamage, needOfRefusal } from "../rules/needs.ts";
import { progressOf } from "../rules/progress.ts";
import { nextRunId } from "../rules/runs.ts";
import { mayLaunch } from "../rules/steering.ts";
import { writerBrief } from "./brief.ts";
import { captureLane, laneOfRun } from "./lanes.ts";
import { readMail } from "./mail.ts";
import { packetOfRun, takeUpPacket } from "./packets.ts";
import { collectTests } from "./tester.ts";

export async function launchWriter(
  lead: Lead,
  { step, lane }: EffectOf<"launch_writer">,
): Promise<Happening | undefined> {
  const { task, account } = step;
  const plan = readPlan(lead.ref);
  if (!mayLaunch(plan, task.id, lead.startedAtSeq)) return undefined;
  lead.turns.set(task.id, new AbortController());
  const workspace = lead.workspaces.claim("lane", task.id);
  const { path, cwd } = workspace;
  const worktree = { path, cwd, branch: branchOf(plan, task.id), base: noteOf(workspace)?.base ?? lead.tip };
  const place = { mode: step.place === "lane" ? "worktree" : "in_place", worktree } as const;
  const id = nextRunId(plan, task.id);
  const packet = await takeUpPacket(lead, task.id, cwd, id);
  const predecessor = progressOf(plan, task.id).last?.account ?? packet?.packet.from.pane;
  if (packet) lead.say("handoff", `${account.name} accepts the handoff packet of ${predecessor}`, task.id);
  const mail = await lead.store.inbox(task.id);
  const brief = await writerBrief(lead, plan, { task, place, lane, packet, mail });

  lead.signal.throwIfAborted();
  try {
    const launch = {
      id,
      task: task.id,
      account,
      place,
      brief,
      packet: packet?.file,
      resumes: runToResume(plan, task.id, { account, cwd }),
    };
    const run = await launchAgent(lead.ref, { ...launch, abilities: lead.abilities });
    lend(workspace, id);
    return { kind: "launched", step, run, briefSeq: plan.history.nextSeq };
  } catch (error) {
    const mayGoOnSerially =
      step.place === "lane" && error instanceof DelegationRefused && !needOfRefusal(error);
    if (mayGoOnSerially) return { kind: "launch_refused", step, refusal: error };
    throw error;
  }
}

function runToResume(plan: Plan, task: string, next: Parameters<typeof mayResume>[3]): string | undefined {
  const { last } = progressOf(plan, task);
  const earlier = last?.id === undefined ? undefined : readRun(plan, last.id);
  const outcome = earlier && outcomeOf(earlier);
  return last && earlier && outcome && mayResume(last, earlier, outcome, next) ? earlier.id : undefined;
}

export async function attendAgent(lead: Lead, { step, run }: EffectOf<"attend">): Promise<Happening> {
  const turn = step.kind === "work" ? lead.turns.get(run.task) : undefined;
  const signal = turn ? AbortSignal.any([lead.signal, turn.signal]) : lead.signal;
  return {
    kind: "agent_stopped",
    step,
    run,
    handoff: await attend({ ...lead, signal }, readPlan(lead.ref), run, step.account),
  };
}

export async function stopAgents({ ref }: Lead, { runs }: EffectOf<"stop_agents">): Promise<void> {
  const found = runs.flatMap((id) => readRun(ref, id) ?? []);
  await Promise.all(found.map((run) => stopRun(run, { reason: "its lead is gone", env: ref.env })));
}

/** The run, with an outcome. One has none if the step that attended it broke down. */
export async function endedRun({ ref }: Lead, id: string): Promise<Run> {
  const run = readRun(ref, id);
  if (!run) {
    throw new Refusal({
      code: "file_not_found",
      message: `The journal has the run ${id}, but its folder in analysis_results/delegations is gone.`,
      next: "Restore the folder from an export or a backup.",
    });
  }
  await stopRun(run, { reason: "its lead broke off", env: ref.env });
  return run;
}

/** Every part of it can be repeated, so a new lead collects the turns that the old one left. */
export async function collectTurn(
  lead: Lead,
  effect: EffectOf<"collect_turn">,
): Promise<Happening | undefined> {
  const run = await endedRun(lead, effect.run);
  await readMail(lead);
  if (run.role === "tester") return void (await collectTests(lead, run));
  const captured = await captureLane(lead, readPlan(lead.ref), run);
  const forced = hasHitLimit(outcomeOf(run)) ? "usage_limit" : effect.handoff;
  const found = await packetOfRun(lead, run, laneOfRun(lead, run)?.cwd, forced).catch((error) =>
    isDamage(error) ? error : Promise.reject(error),
  );
  const [packet, damage] = found instanceof Refusal ? [undefined, found] : [found, undefined];
  const collected = await collectRun(lead.ref, run, packet?.path);
  const hasUnreadMail = await settleMail(lead, collected);
  return {
    kind: "turn_ended",
    collected,
    captured,
    handoff: forced ?? packet?.packet.reason,
    hasUnreadMail,
    victims: collected.outcome.status === "failed" ? lead.roster.victimsOf(run.account) : undefined,
    damage,
  };
}

export async function restAccount({ ref }: Lead, { account: name }: EffectOf<"rest_account">): Promise<void> {
  const plan = readPlan(ref);
  const account = declaredPool(plan).accounts.find((one) => one.name === name);
  const context = { env: ref.env, cwd: plan.root };
  if (account && !restOf(account, context)) await recordLimit(account, undefined, context);
}

/** Takes the letters that the brief delivered, and says whether others have come since. */
async function settleMail({ store }: Lead, { run, outcome }: Collected): Promise<boolean> {
  const waiting = await store.inbox(run.task);
  const brief = waiting.length > 0 && outcome.status === "finished" ? briefOf(run) : "";
  const delivered = waiting.filter(({ id }) => brief.includes(id));
  for (const message of delivered) if (message.kind !== "ask") await store.take(message);
  return delivered.length < waiting.length;
}
