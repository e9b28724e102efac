/* The one place where a lead acts, and so the one place that checks that it still leads. */
import { type Lead, readPlan } from "../context.ts";
import type { Effect, EffectOf, Happening, Sequel } from "../rules/effects.ts";
import { react } from "../rules/react.ts";
import type { RunResult } from "../rules/results.ts";
import { attendAgent, collectTurn, launchWriter, restAccount, stopAgents } from "./agents.ts";
import { clearLocks, clearTasks, closeBranches, openBranches, restoreBranch } from "./branches.ts";
import { runChild } from "./child.ts";
import { gate, land, trySetup } from "./gates.ts";
import { tryHidden } from "./hidden-tests.ts";
import { writeToJournal } from "./journal.ts";
import { captureAgain, openLane } from "./lanes.ts";
import { closeMailbox, readMail } from "./mail.ts";
import { merge } from "./merge.ts";
import { measureBase, mergeBase, moveTip } from "./new-base.ts";
import { acceptLeadPacket } from "./packets.ts";
import { collectReview, launchReviewer } from "./review.ts";
import { runSuite } from "./suite.ts";
import { launchTester } from "./tester.ts";
import { tryChecks } from "./try-checks.ts";
import { recheck, rerun, verify } from "./verify.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: most effects end in nothing
type Performer<Kind extends Effect["kind"]> = (lead: Lead, effect: EffectOf<Kind>) => Promise<Sequel | void>;

const PERFORMERS: { readonly [Kind in Effect["kind"]]: Performer<Kind> } = {
  record: writeToJournal,
  start: writeToJournal,
  send_back: writeToJournal,
  ask: writeToJournal,
  withdraw: writeToJournal,
  park: writeToJournal,
  say: async (lead, { event }) => lead.say(event.kind, event.text, event.task),
  end: async (_lead, { result }) => ({ kind: "ended", result }),
  publish: (lead) => lead.publish(),
  read_mail: readMail,
  close_mailbox: closeMailbox,
  accept_lead_packet: acceptLeadPacket,
  stop_agents: stopAgents,
  open_branches: openBranches,
  merge_base: mergeBase,
  measure_base: measureBase,
  move_tip: moveTip,
  close_branches: closeBranches,
  restore_branch: restoreBranch,
  clear_tasks: clearTasks,
  clear_locks: clearLocks,
  try_setup: trySetup,
  open_lane: openLane,
  try_checks: tryChecks,
  launch_writer: launchWriter,
  try_hidden: tryHidden,
  launch_tester: launchTester,
  launch_reviewer: launchReviewer,
  attend: attendAgent,
  collect_turn: collectTurn,
  collect_review: collectReview,
  capture_again: captureAgain,
  rest_account: restAccount,
  run_child: runChild,
  merge,
  enqueue: async (lead, { entry }) => lead.queue.put(entry),
  gate,
  land,
  run_suite: runSuite,
  rerun,
  verify,
  recheck,
};

/** Performs the effects in order, each with the effects that follow from it. Gives the run's result, if one ends the term. */
export async function execute(lead: Lead, effects: readonly Effect[]): Promise<RunResult | undefined> {
  for (const effect of effects) {
    if (effect.kind !== "say") await lead.leadership.assertHeld();
    const sequel = await (PERFORMERS[effect.kind] as Performer<Effect["kind"]>)(lead, effect);
    const result = sequel && (sequel.kind === "ended" ? sequel.result : await follow(lead, sequel));
    if (result) return result;
  }
  return undefined;
}

export function follow(
  lead: Lead,
  happening: Happening,
  plan = readPlan(lead.ref),
): Promise<RunResult | undefined> {
  return execute(
    lead,
    react({ plan, tip: lead.tip, queue: lead.queue.entries, env: lead.ref.env }, happening),
  );
}
