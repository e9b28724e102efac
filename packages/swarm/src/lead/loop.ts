/* The shell around `nextMove`: look, do what it says, and sleep until something has happened. */
import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import { DEFAULT_LANES } from "@dwp/cluster/internal";
import { JOURNAL_FILE } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { type Lead, readPlan } from "../context.ts";
import { WHOLE_PLAN } from "../effects/check-workspaces.ts";
import { execute, follow } from "../effects/executor.ts";
import { type Move, nextMove, type Situation } from "../rules/moves.ts";
import { afterJudgements } from "../rules/questions.ts";
import type { RunResult } from "../rules/results.ts";
import { staffOf } from "../rules/staffing.ts";
import { mustEndTurn, stopOfRun } from "../rules/steering.ts";
import { Reporter } from "./reporter.ts";
import { RunningSteps } from "./running-steps.ts";
import { Wakeup } from "./wakeup.ts";

/** How soon a running lead notices an answer, a sign-off or an amendment. */
const JOURNAL_LOOK_MS = 500;

interface Loop {
  readonly lead: Lead;
  readonly steps: RunningSteps;
  readonly wakeup: Wakeup;
  readonly reporter: Reporter;
}

/** Leads until there is a result, and gives it only once every step has ended. `halt` must abort `lead.signal`. */
export async function leadPlan(lead: Lead, halt: () => void): Promise<RunResult> {
  const wakeup = new Wakeup();
  const steps = new RunningSteps(lead, wakeup);
  const loop = { lead, steps, wakeup, reporter: new Reporter(lead) };
  const journal = join(lead.ref.dir, JOURNAL_FILE);
  watchFile(journal, { interval: JOURNAL_LOOK_MS }, wakeup.signal);
  lead.store.watch(wakeup.signal, lead.signal);
  lead.queue.onChange = wakeup.signal;
  lead.signal.addEventListener("abort", wakeup.signal);
  try {
    await follow(lead, { kind: "took_the_lead", isStandby: lead.options.standby === true });
    let known: Plan | undefined;
    while (!lead.signal.aborted) {
      // Reading costs more the larger the plan, so one reading serves all the steps that begin before the next signal.
      const situation = await look(loop, wakeup.takePending() ? undefined : known);
      await loop.reporter.report(situation, steps.withTimes);
      const move = nextMove(situation);
      if (move.kind === "park" && situation.running.length > 0) {
        halt();
        await steps.allEnded();
      }
      const result = await act(loop, situation.plan, move);
      if (result) return result;
      known = move.kind === "begin" && steps.has(move.step) ? situation.plan : undefined;
    }
  } catch (error) {
    if (!lead.signal.aborted) throw error;
  } finally {
    halt();
    unwatchFile(journal, wakeup.signal);
    await steps.allEnded();
  }
  return { outcome: "stopped" };
}

async function look({ lead, steps }: Loop, known: Plan | undefined): Promise<Situation> {
  // Taken before the plan is read: a step that ends in between still counts as running, and then wakes us.
  const { running, holds } = steps.state();
  await execute(lead, [{ kind: "read_mail" }]);
  let plan = known ?? readPlan(lead.ref);
  for (const [task, turn] of lead.turns) if (mustEndTurn(plan, task)) turn.abort();
  const sequels = afterJudgements(plan);
  await execute(lead, sequels);
  if (sequels.length > 0) plan = readPlan(lead.ref);
  if (await lead.host.hasChanged?.()) lead.roster.forget();
  const { lanes = DEFAULT_LANES, horizonSeconds = 0, account } = lead.options;
  const staff = staffOf(plan, await lead.roster.accounts(plan), account, Date.now());
  const standbys = await lead.leadership.standbys();
  // Taken last and together, since a landing moves the tip while we wait.
  const { tip, rerunAt } = lead;
  return {
    ...{ plan, running, holds, lanes, staff, standbys, tip, rerunAt },
    queue: lead.queue.prune({ plan, tip, running }),
    checks: lead.slots.limit,
    stop: stopOfRun(plan, lead.startedAtSeq),
    abilities: lead.abilities.abilities,
    now: Date.now(),
    horizonMs: horizonSeconds * 1000,
  };
}

async function act(
  { lead, steps, wakeup, reporter }: Loop,
  plan: Plan,
  move: Move,
): Promise<RunResult | undefined> {
  switch (move.kind) {
    case "begin":
      // Another plan may have leased the account since we looked. Wait, so that the loop does not spin.
      if (!(await steps.begin(plan, move.step))) await wakeup.wait(Date.now() + JOURNAL_LOOK_MS);
      return undefined;
    case "wait":
      reporter.noteWait(move.why);
      if (!(await wakeup.wait(move.until))) lead.roster.forget();
      return undefined;
    case "hand_over":
      return { outcome: "handed_over", to: move.to };
    case "park":
      return execute(lead, [move]);
    case "finish":
      return follow(lead, { kind: "all_done" }).finally(() => lead.workspaces.release(WHOLE_PLAN));
  }
}
