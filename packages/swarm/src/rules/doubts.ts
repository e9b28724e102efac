/* What follows a doubt: the agent hears of it once, then a reviewer rules on it, or else the person is asked. */

import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import {
  DOUBT_TOPIC,
  describeDoubts,
  doubtAccepted,
  doubtQuestion,
  namesOfDoubts,
  type RecordedDoubt,
} from "@dwp/ledger/internal";
import { openDoubts } from "@dwp/ledger/queries";
import { sentBack } from "@dwp/runner/internal/watch";
import { cut } from "@dwp/wire";
import { branchOf } from "@dwp/workspace/internal";
import { type Effect, type Known, record, type Setback, say } from "./effects.ts";
import { markedLine } from "./marked-lines.ts";
import { progressOf } from "./progress.ts";
import { doubtsStand } from "./statements.ts";
import { RETRIES_TOPIC } from "./topics.ts";

/** A reviewer that gives no ruling is asked once more. */
const MOST_REVIEWS = 2;
const REASON_KEPT = 1000;
const RULING_LINE = markedLine(
  /DOUBT[*_`: ]+([a-z-]+)[*_`: ]+(accepted|upheld)\b[*_`: -]*(.*?)[*_` \t]*$/gim,
);

const REMEDY =
  "Meet the check in the code, and leave the tests as strict as they were. If the work is right as it is, or the task cannot be done honestly, change nothing and say why: somebody else then decides.";

/** The agent must fix the work or explain it, and the doubt may be mistaken, so this turn costs no retry. */
export function afterDoubts(plan: Plan, { id: task }: Task): Effect[] {
  const doubts = openDoubts(plan, task);
  const names = namesOfDoubts(doubts);
  const { knownDoubts = [] } = progressOf(plan, task);
  if (names.every((name) => knownDoubts.includes(name)))
    return [record(doubtsStand.draft({ task })), say("gate", `still in doubt: ${names.join(", ")}`, task)];
  const cause = `Its checks pass, but the work is in doubt: ${names.join(", ")}.`;
  return [
    record(sentBack.draft({ task, cause, detail: describeDoubts(doubts), remedy: REMEDY, doubts: names })),
    say("retry", `sent back, in doubt: ${cut(doubts[0]?.evidence ?? "", 200)}`, task),
  ];
}

/** An agent that twice leaves a failing check as it is has a reason, which only the person can answer. */
export function afterIdleTurn(
  { plan, env }: Pick<Known, "plan" | "env">,
  setback: Setback,
  lastWords: string,
): Effect[] {
  const { task } = setback;
  const words = cut(redactSecrets(lastWords.trim(), env), REASON_KEPT);
  const cause = `${setback.cause} The agent changed no file. ${words ? `Its last message: ${words}` : "It left no message."}`;
  if (!progressOf(plan, task).feedback) return [{ kind: "send_back", setback: { ...setback, cause } }];
  const question = `${cause}\nAn answer gives it another turn.`;
  return [{ kind: "ask", question: { task, class: "C3", topic: RETRIES_TOPIC, question } }];
}

/** The doubts that the agent has heard of, and that the task's finished work still has. An amendment may settle them. */
export function standingDoubts(plan: Plan, task: string): RecordedDoubt[] {
  const { finished, doubted } = progressOf(plan, task);
  return finished && doubted?.contractId === plan.contractId ? openDoubts(plan, task) : [];
}

export function isRulingDue(plan: Plan, task: string): boolean {
  return (
    standingDoubts(plan, task).length > 0 && (progressOf(plan, task).doubted?.reviews ?? 0) < MOST_REVIEWS
  );
}

export function askingAboutDoubts(plan: Plan, task: string): Effect[] | undefined {
  const doubts = standingDoubts(plan, task);
  if (doubts.length === 0) return undefined;
  const question = doubtQuestion(
    doubts,
    `The agent kept it so: dwp show ${task} --diff. It is on ${branchOf(plan, task)}.`,
  );
  return [{ kind: "ask", question: { task, class: "C4", topic: DOUBT_TOPIC, question } }];
}

export interface Rulings {
  readonly acceptances: readonly Effect[];
  /** For each doubt that was upheld. */
  readonly findings: readonly string[];
}

/** Only a line with a doubt's name rules on it. Of two that disagree, the one that upholds it counts. */
export function rulingsIn({ plan, env }: Known, task: string, by: string, text: string): Rulings {
  const said = Array.from(text.matchAll(RULING_LINE), ([, name = "", verdict = "", why = ""]) => ({
    name: name.toLowerCase(),
    isUpheld: verdict.toLowerCase() === "upheld",
    why: cut(redactSecrets(why, env), REASON_KEPT),
  }));
  const rulings = namesOfDoubts(standingDoubts(plan, task)).flatMap((name) => {
    const own = said.filter((ruling) => ruling.name === name);
    return own.find(({ isUpheld }) => isUpheld) ?? own[0] ?? [];
  });
  return {
    acceptances: rulings
      .filter(({ isUpheld }) => !isUpheld)
      .flatMap(({ name, why }) => [
        record(doubtAccepted.draft({ task, name, by, why })),
        say("review", `${by} accepts the doubt ${name}${why && `: ${why}`}`, task),
      ]),
    findings: rulings
      .filter(({ isUpheld }) => isUpheld)
      .map(({ name, why }) => `${name} is upheld${why && `: ${why}`}`),
  };
}
