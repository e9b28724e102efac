/* What happened to each task, in order. `dwp show` and the page tell it alike. */

import { countOf } from "@dwp/wire";
import { usdText } from "../live/wording.ts";
import type { AgentRun, Change, Escalation, Look, Moment, Report, Review } from "./report.ts";
import { answerOf, durationOf, gateTitle, handoffTitle, spaced } from "./wording.ts";

export interface Episode extends Moment {
  readonly kind:
    | "start"
    | "turn"
    | "gate"
    | "review"
    | "setback"
    | "told"
    | "question"
    | "decision"
    | "handoff"
    | "done";
  /** Null where it is neither. */
  readonly went: "well" | "badly" | null;
  readonly title: string;
  /** Somebody's words, or the end of a log. */
  readonly text: string | null;
}

export interface Story {
  readonly episodes: readonly Episode[];
  /** Its writers' and its reviewers'. The Final Review's belongs to no task. */
  readonly runs: readonly AgentRun[];
}

export const LOOK_TITLES: Readonly<Record<Look["kind"], string>> = {
  problem: "Does not verify",
  question: "Question",
  stopped: "Stopped",
  parked: "Parked",
  obstacle: "Blocked",
  finding: "Critical finding",
  doubt: "In doubt",
  proof: "Read the diff",
};

export const CHANGE_TITLES: Readonly<Record<Change["kind"], string>> = {
  merged: "Merged",
  unmerged: "Not merged, as of its last turn",
  by_hand: "In the checkout, from its start to its last check",
};

/** By task. The Final Review's is under null. */
export function storiesOf(report: Report): (task: string | null) => Story {
  const stories = new Map<string | null, { episodes: Episode[]; runs: AgentRun[] }>();
  const storyOf = (task: string | null): { episodes: Episode[]; runs: AgentRun[] } => {
    const story = stories.get(task) ?? { episodes: [], runs: [] };
    stories.set(task, story);
    return story;
  };
  const add = (
    task: string | null,
    moment: Moment | null,
    kind: Episode["kind"],
    title: string,
    more: Partial<Episode> = {},
  ): void => {
    if (moment)
      storyOf(task).episodes.push({
        seq: moment.seq,
        at: moment.at,
        kind,
        went: null,
        title,
        text: null,
        ...more,
      });
  };

  const reviews = new Map(report.reviews.map((review) => [review.run, review]));
  const runs = new Map(report.agent_runs.map((run) => [run.id, run]));
  for (const { id, started } of report.tasks) add(id, started, "start", "Started");
  for (const run of report.agent_runs) {
    const review = reviews.get(run.id);
    storyOf(review ? review.task : run.task).runs.push(run);
    if (!review) add(run.task, run.ended ?? run.started, "turn", turnTitle(run), turnFacts(run));
  }
  for (const review of report.reviews) {
    const run = runs.get(review.run ?? "");
    add(
      review.task,
      review,
      "review",
      `Review${run ? ` by ${run.account}` : ""}: ${review.state}`,
      reviewFacts(review, run),
    );
  }
  for (const gate of report.gates)
    add(gate.task, gate, "gate", gateTitle(gate), { went: gate.exit_code === 0 ? "well" : "badly" });
  for (const one of report.setbacks)
    add(one.task, one, "setback", `Sent back: ${one.cause}`, { went: "badly", text: one.detail });
  for (const one of report.instructions) add(one.task, one, "told", `${one.by} said`, { text: one.text });
  for (const one of report.escalations)
    if (one.task) add(one.task, one, "question", "Waited for a person", { text: exchangeOf(one) });
  for (const one of report.decisions)
    if (one.task) add(one.task, one, "decision", `Decided: ${one.choice}`, { text: one.reason });
  for (const one of report.handoffs) if (one.task) add(one.task, one.recorded, "handoff", handoffTitle(one));
  for (const { id, done } of report.tasks) add(id, done, "done", "Done", { went: "well" });
  for (const { episodes } of stories.values()) episodes.sort((a, b) => a.seq - b.seq);
  return storyOf;
}

/** In lines, over all of a task's changes. */
export function sizeOf(changes: readonly Change[]): { files: number; added: number; removed: number } {
  const files = changes.flatMap((change) => change.files);
  const sum = (key: "added" | "removed"): number =>
    files.reduce((total, { lines }) => total + (lines?.[key] ?? 0), 0);
  return { files: new Set(files.map(({ path }) => path)).size, added: sum("added"), removed: sum("removed") };
}

export function sizeText(changes: readonly Change[]): string {
  const { files, added, removed } = sizeOf(changes);
  return `${countOf(files, "file")}, +${added} -${removed}`;
}

function turnTitle({ account, role, state, status, started, ended, cost_usd }: AgentRun): string {
  const turn = `${role === "reviewer" ? "Review by" : role === "tester" ? "Hidden tests by" : "Turn of"} ${account}`;
  if (!ended) return `${turn}: under way`;
  const cost = cost_usd === null ? "" : `, ${usdText(cost_usd)}`;
  return `${turn}: ${spaced(status ?? state)} after ${durationOf(started.at, ended.at)}${cost}`;
}

function turnFacts({ status, reason, message }: AgentRun): Partial<Episode> {
  return {
    went: status === "failed" ? "badly" : null,
    text: [reason, message].filter(Boolean).join("\n") || null,
  };
}

/** The reviewer's whole message, since only a critical finding is part of its verdict. */
function reviewFacts({ state, finding }: Review, run: AgentRun | undefined): Partial<Episode> {
  const isVerdict = state === "clean" || state === "critical";
  return {
    went: isVerdict ? (state === "clean" ? "well" : "badly") : null,
    text:
      (isVerdict ? (run?.message ?? finding) : [finding, run?.message].filter(Boolean).join("\n")) || null,
  };
}

function exchangeOf(escalation: Escalation): string {
  return `${escalation.question}\n\n${answerOf(escalation)}`;
}
