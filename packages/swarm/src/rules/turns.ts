/* One turn of one agent on a task: what comes before its launch, and what follows its end. */

import { isPassingTrouble } from "@dwp/delegation/internal";
import { redactSecrets } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { PATHS_RECORDED } from "@dwp/ledger/internal";
import { attemptOf, escalationsOf, isCircumstance } from "@dwp/ledger/queries";
import { STOP_TOPIC } from "@dwp/mail/internal";
import { type Collected, leftOutRecords } from "@dwp/runner/internal";
import { cut, someOf } from "@dwp/wire";
import type { Captured } from "@dwp/workspace";
import { type Effect, type HappeningOf, type Known, record, say, type TurnEnded } from "./effects.ts";
import { afterAccountFailed, wordsForTrouble } from "./endings.ts";
import { needOfDamage } from "./needs.ts";
import { progressOf } from "./progress.ts";
import { withdrawing } from "./questions.ts";
import { movedInPlace, type Turn, turnEnded } from "./statements.ts";
import { afterBriefing } from "./steering.ts";

/** Agents that only hand on, or only write to each other, would otherwise go on for ever. */
const MOST_INTERRUPTIONS = 8;

const WORDS: Readonly<Record<Turn["ending"], string>> = {
  finished: "has finished",
  failed: "has failed",
  handoff: "hands off",
  blocked: "waits for the person",
  mail: "has mail, and gets another turn",
  unavailable: "cannot start",
  stopped: "is stopped, and its edits are saved",
};

export function afterLaneOpened({ plan, tip }: Known, { step, lane }: HappeningOf<"lane_opened">): Effect[] {
  const { task } = step;
  const effects: Effect[] = [];
  if (!attemptOf(plan, task.id)?.ours) effects.push({ kind: "start", task: task.id, commit: tip });
  return [...effects, { kind: "launch_writer", step, lane }];
}

export function afterLaunchRefused(
  { env }: Known,
  { step, refusal }: HappeningOf<"launch_refused">,
): Effect[] {
  return toSerialLane(step.task.id, refusal.message, env);
}

export function afterLaunch({ plan }: Known, { step, run, briefSeq }: HappeningOf<"launched">): Effect[] {
  const lane = step.kind === "work" && `works in ${step.place === "lane" ? "a lane" : "the serial lane"}`;
  const doing = run.role === "tester" ? "writes its hidden tests" : lane;
  return [
    ...(doing ? [say("launch", `${run.account} ${doing}`, run.task)] : []),
    // Work is going on again, so what had stopped the plan no longer does.
    ...withdrawing(plan, isCircumstance),
    ...(briefSeq === undefined ? [] : afterBriefing(plan, run.task, briefSeq)),
    { kind: "attend", step, run },
  ];
}

export function afterTurn({ plan, env }: Known, happening: TurnEnded): Effect[] {
  const { collected, captured, handoff, damage } = happening;
  const { id, task, account, mode } = collected.run;
  const { status, reason: loss, text } = collected.outcome;
  const ending = endingOf(plan, happening);
  const reason = handoff ?? faultOf(collected);
  const { refused } = collected;
  const trouble =
    ending === "unavailable" || ending === "stopped" ? wordsForTrouble(collected.outcome) : undefined;
  const words =
    status === "lost" ? `is lost: ${loss}` : (trouble ?? `${WORDS[ending]}${reason ? ` (${reason})` : ""}`);
  const lane = captured.withheld.length + captured.setAside.length > 0 ? collected.run.cwd : undefined;
  const effects: Effect[] = [];
  if (damage) effects.push({ kind: "ask", question: needOfDamage(task, damage) });
  // An agent may tell of a limit in its packet alone, where the pool does not look.
  if (handoff === "usage_limit" && status !== "usage_limit") effects.push({ kind: "rest_account", account });
  effects.push(
    record(turnEnded.draft({ task, id, account, ending, reason, refused, lane, ...factsOf(captured, env) })),
    say(handoff ? "handoff" : "turn", `${account} ${words}`, task),
    ...(refused ? [say("notice", `${account} ${refused}`, task)] : []),
    ...(happening.victims ? afterAccountFailed(plan, collected.run, happening.victims) : []),
    ...notingLeftOut({ plan, env }, task, captured),
  );
  if (!plan.index.tasks.has(task)) return effects;

  if (ending === "failed" && mode === "worktree")
    effects.push(...toSerialLane(task, `its lane failed: ${collected.reason}`, env));
  else if (ending === "failed")
    effects.push({
      kind: "send_back",
      setback: { task, cause: `The turn failed: ${collected.reason}.`, detail: text },
    });
  else if (ending === "handoff" && progressOf(plan, task).interruptions >= MOST_INTERRUPTIONS)
    effects.push({
      kind: "send_back",
      setback: { task, cause: `The task was handed off ${MOST_INTERRUPTIONS + 1} times in a row.` },
    });
  return [...effects, { kind: "publish" }];
}

export function afterCapturedAgain(
  known: Known,
  { turn, captured }: HappeningOf<"captured_again">,
): Effect[] {
  return [
    record(turnEnded.draft({ ...turn, ...factsOf(captured, known.env) })),
    ...notingLeftOut(known, turn.task, captured),
  ];
}

function notingLeftOut(
  { plan, env }: Pick<Known, "plan" | "env">,
  task: string,
  captured: Captured,
): Effect[] {
  const records = leftOutRecords(plan, task, captured, env).map(record);
  if (records.length === 0 || captured.setAside.length === 0) return records;
  const names = redactSecrets(someOf(captured.setAside), env);
  return [...records, say("notice", `set aside, as scratch, or new and outside its scope: ${names}`, task)];
}

function endingOf(
  plan: Plan,
  { collected, handoff, damage, hasUnreadMail, victims }: TurnEnded,
): Turn["ending"] {
  if (damage) return "blocked";
  if (handoff) return "handoff";
  const { run, outcome } = collected;
  const { launchSeq = Infinity, interruptions } = progressOf(plan, run.task);
  const hasEscalated = escalationsOf(plan).some(
    ({ task, topic, seq, answer }) =>
      task === run.task && topic !== STOP_TOPIC && (seq > launchSeq || !answer),
  );
  if (hasEscalated) return "blocked";
  if (victims || isPassingTrouble(outcome)) return "unavailable";
  if (outcome.status === "failed" || outcome.status === "unavailable") return outcome.status;
  if (outcome.status !== "finished") return "stopped";
  return hasUnreadMail && interruptions < MOST_INTERRUPTIONS ? "mail" : "finished";
}

function faultOf({ outcome }: Collected): string | undefined {
  const { status, reason = status } = outcome;
  return status === "failed" || status === "unavailable" || isPassingTrouble(outcome)
    ? redactSecrets(reason)
    : undefined;
}

function factsOf(
  { commit, withheld, setAside, hidden, hiddenSource }: Captured,
  env: NodeJS.ProcessEnv,
): Pick<Turn, "commit" | "withheld" | "set_aside" | "hidden" | "hidden_source"> {
  const clean = (path: string): string => redactSecrets(path, env);
  const firstOf = <T>(items: readonly T[]): T[] | undefined =>
    items.length > 0 ? items.slice(0, PATHS_RECORDED) : undefined;
  return {
    commit,
    withheld: firstOf(withheld)?.map((one) => ({ ...one, path: clean(one.path) })),
    set_aside: firstOf(setAside)?.map(clean),
    hidden: firstOf(hidden)?.map(clean),
    hidden_source: firstOf(hiddenSource)?.map(clean),
  };
}

function toSerialLane(task: string, why: string, env: NodeJS.ProcessEnv): Effect[] {
  const reason = cut(redactSecrets(why, env), 500);
  return [
    record(movedInPlace.draft({ task, reason })),
    say("retry", `will run in the serial lane: ${reason}`, task),
  ];
}
