/* What the timeline shows, and where along it. */
import { runsByAccount } from "../model/history.ts";
import type { AgentRun, Moment, Report } from "../model/report.ts";
import { amendmentTitle, epochTitle, gateTitle, handoffTitle, outcomeOf, timeOf } from "../model/wording.ts";
import { STATES, type Tone } from "./parts.ts";

export interface Mark {
  readonly from: Moment;
  /** Left out, the mark is a point. Null: it has not ended. */
  readonly to?: Moment | null;
  readonly tone: Tone;
  readonly label: string;
  readonly hint: string;
}

export interface Track {
  readonly name: string;
  readonly marks: readonly Mark[];
}

/** Each moment that is shown, in order, with its share of the width in percent. */
export type Axis = ReadonlyMap<number, Moment & { readonly x: number }>;

export function tracksOf(report: Report): Track[] {
  const { gates, handoffs, amendments, decisions, escalations } = report;
  const lanes = runsByAccount(report).map(([name, runs]) => ({ name, marks: runs.map(runMark) }));
  const gateMarks = (tone: Tone, passed: boolean): Mark[] =>
    gates
      .filter(({ exit_code }) => (exit_code === 0) === passed)
      .map((gate) => point(gate, tone, gateTitle(gate)));
  return [
    { name: "Lead", marks: leadMarks(report) },
    ...lanes,
    { name: lanes.length > 0 ? "Other work" : "Tasks", marks: taskMarks(report) },
    { name: "Gates passed", marks: gateMarks("good", true) },
    { name: "Gates failed", marks: gateMarks("bad", false) },
    {
      name: "Handoffs",
      marks: handoffs.flatMap((one) => (one.recorded ? point(one.recorded, "warn", handoffTitle(one)) : [])),
    },
    { name: "Amendments", marks: amendments.map((one) => point(one, "warn", amendmentTitle(one))) },
    { name: "Decisions", marks: decisions.map((one) => point(one, "busy", one.choice)) },
    { name: "Escalations", marks: escalations.map((one) => point(one, "warn", one.question)) },
  ].filter(({ marks }) => marks.length > 0);
}

/** A gap is drawn by the square root of its length, so that a long wait does not squeeze the work around it. */
export function axisOf(tracks: readonly Track[]): Axis {
  const shown = tracks.flatMap(({ marks }) => marks.flatMap(({ from, to }) => (to ? [from, to] : [from])));
  const moments = [...new Map(shown.map((moment) => [moment.seq, moment])).values()].sort(
    (a, b) => a.seq - b.seq,
  );
  let length = 0;
  const places = moments.map((moment, index) => {
    const before = moments[index - 1];
    if (before)
      length += 1 + Math.sqrt(Math.max(0, Date.parse(moment.at) - Date.parse(before.at)) / 1000 || 0);
    return { ...moment, x: length };
  });
  const isUnfinished = tracks.some(({ marks }) => marks.some(({ to }) => to === null));
  const scale = (isUnfinished ? 88 : 100) / (length || 1);
  return new Map(places.map((place) => [place.seq, { ...place, x: place.x * scale }]));
}

function leadMarks({ epochs }: Report): Mark[] {
  return epochs.flatMap((epoch, index) =>
    epoch.lead === null
      ? []
      : {
          ...point(epoch, "quiet", epochTitle(epoch)),
          to: epochs[index + 1] ?? null,
          label: `${epoch.lead} · epoch ${epoch.epoch}`,
        },
  );
}

function runMark(run: AgentRun): Mark {
  const { task, state, status, started, ended } = run;
  const tones = { launched: "busy", completed: "good", failed: "bad", cancelled: "warn" } as const;
  const tone = status === "usage_limit" ? "warn" : tones[state];
  return { ...point(started, tone, `${task}: ${outcomeOf(run)}`), to: ended, label: slugOf(task) };
}

/** The tasks that were done by hand, not by an agent that dwp started. */
function taskMarks({ tasks, agent_runs }: Report): Mark[] {
  const delegated = new Set(agent_runs.filter(({ mode }) => mode !== "read_only").map(({ task }) => task));
  return tasks.flatMap(({ id, title, state, started, done }) =>
    started && !delegated.has(id)
      ? { ...point(started, STATES[state].tone, `${id}: ${title}`), to: done, label: slugOf(id) }
      : [],
  );
}

/** Drops the `T-`, since a bar has little room for its label. */
const slugOf = (id: string): string => id.replace(/^T-/, "");

function point(from: Moment, tone: Tone, what: string): Mark {
  return { from, tone, label: "", hint: `${what}\n${timeOf(from.at)}` };
}
