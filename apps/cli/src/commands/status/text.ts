import type { Caveat, TaskState } from "@dwp/ledger";
import type { LimitSummary, PlanSummary, TaskSummary } from "@dwp/report";
import { landedText } from "@dwp/report/internal";
import { someOf } from "@dwp/wire";
import { type Colors, widestOf } from "../shared/style.ts";
import { laneLines, oneLine, runFacts } from "./run.ts";

const LOOKS = {
  done: ["✓", "green"],
  in_progress: ["▸", "cyan"],
  ready: ["○", "reset"],
  blocked: ["!", "red"],
  waiting: ["·", "dim"],
} as const satisfies Record<TaskState, readonly [string, keyof Colors]>;

/** Past this many tasks, those that are done or waiting are counted, not listed. */
const TASKS_LISTED = 30;
const NOTES_LISTED = 5;

export function inLookOf(state: TaskState, text: string, colors: Colors): string {
  const [symbol, color] = LOOKS[state];
  return colors[color](`${symbol} ${text}`);
}

/** `tasks` is the middle of the page: the list, or the graph. */
export function statusText(summary: PlanSummary, tasks: readonly string[], colors: Colors): string {
  const { plan, goal, revision, lead, review, run, landed } = summary;
  const done = summary.tasks.filter(({ state }) => state === "done").length;
  const labelled = (label: string, lines: readonly string[], paint = colors.dim): string[] =>
    lines.map((line, index) => `${paint((index === 0 ? label : "").padEnd(8))} ${oneLine(line)}`);
  return [
    `${colors.bold(plan)}${revision > 1 ? ` (revision ${revision})` : ""}: ${oneLine(goal)}`,
    `${done} of ${summary.tasks.length} done${summary.closed ? ", and closed" : ""}`,
    "",
    ...tasks,
    "",
    ...(run && run.lanes.length > 0
      ? [colors.dim("Now"), ...laneLines(run.lanes, Date.now(), colors.dim), ""]
      : []),
    ...(run ? runFacts(run) : []).flatMap(([label, text]) => labelled(label, [text])),
    ...labelled("Blocked", summary.blockers, colors.red),
    ...labelled("Lead", lead ? [`${lead.name}, epoch ${lead.epoch} (${lead.liveness})`] : []),
    ...labelled("Budget", summary.budget.map(limitText)),
    ...labelled("Review", review ? [[review.state, review.finding].filter(Boolean).join(": ")] : []),
    ...labelled("Proof", fewOf(summary.tasks.flatMap(proofLines)), colors.yellow),
    ...labelled("Landed", landed ? [landedText(landed)] : []),
    ...labelled("Note", caveatLines(summary.caveats), colors.yellow),
    `Next: ${oneLine(summary.next)}`,
  ].join("\n");
}

export function taskLines(tasks: readonly TaskSummary[], colors: Colors): string[] {
  const isLong = tasks.length > TASKS_LISTED;
  const listed = isLong
    ? tasks.filter(({ state }) => state !== "done" && state !== "waiting").slice(0, TASKS_LISTED)
    : tasks;
  const width = widestOf(listed.map(({ id }) => id));
  const done = new Set(tasks.flatMap(({ id, state }) => (state === "done" ? [id] : [])));
  const lines = listed.map(({ id, title, state, after, proof }) => {
    const awaited =
      state === "waiting"
        ? colors.dim(
            ` (after ${someOf(
              after.filter((other) => !done.has(other)),
              3,
            )})`,
          )
        : "";
    const strength = proof
      ? colors[proof.level === "weak" ? "yellow" : "dim"](` (${proof.level} proof)`)
      : "";
    return `  ${inLookOf(state, `${id.padEnd(width)}  ${state.replace("_", " ").padEnd(11)}`, colors)}  ${oneLine(title)}${awaited}${strength}`;
  });
  return isLong
    ? [...lines, colors.dim(`  ${tasks.length - listed.length} more: --graph and --json show every task`)]
    : lines;
}

function limitText({ id, unit, limit, spent, pending, enforced, unmeasurable }: LimitSummary): string {
  if (unmeasurable) return `${id}: ${limit} ${unit}, advisory: no enabled addon measures it`;
  if (!enforced) return `${id}: ${limit} ${unit}, advisory`;
  return `${id}: ${spent ?? "no reading"} of ${limit} ${unit}${pending > 0 ? `, ${pending} reserved` : ""}`;
}

function proofLines({ id, proof }: TaskSummary): string[] {
  const weakness = proof?.level === "weak" ? [`weak, since ${proof.reason}`] : [];
  return [...weakness, ...(proof?.notes ?? [])].map((line) => `${id}: ${line}`);
}

function caveatLines(caveats: readonly Caveat[]): string[] {
  return [...new Set(caveats.map(({ kind }) => kind))].flatMap((kind) =>
    fewOf(caveats.filter((caveat) => caveat.kind === kind).map(({ message }) => message)),
  );
}

function fewOf(lines: readonly string[]): readonly string[] {
  const more = lines.length - NOTES_LISTED;
  return more > 0 ? [...lines.slice(0, NOTES_LISTED), `and ${more} more like that`] : lines;
}
