import { markdownFence } from "@dwp/wire/markdown";
import type { Report, ReportState, TaskReport } from "../model/report.ts";
import {
  caveatGroups,
  headline,
  logsOf,
  logText,
  progressText,
  provenance,
  resultOf,
  SIGNATURE,
  spaced,
  trustOf,
} from "../model/wording.ts";
import { changes, lookLine } from "./changes.ts";
import { amendments, decisions, escalations, handoffs, spend, timeline } from "./history.ts";
import { bullet, firstOf, folded, table, text } from "./text.ts";

/** GitHub allows 65,536 characters in a pull request. Some are left for the author's own text. */
const MAX_LENGTH = 60_000;
/** How many items each list may show, tried in turn. Logs are dropped first. */
const SIZES = [1000, 200, 100, 50, 20, 10, 5, 2];
const MAX_DRAWN_TASKS = 40;
const SIGNS: Readonly<Record<ReportState, string>> = {
  complete: "✅",
  in_progress: "⏳",
  blocked: "⛔",
  unsound: "❌",
};

export function reportMarkdown(report: Report): string {
  for (const most of SIZES) {
    const draft = documentOf(report, most);
    if (draft.length <= MAX_LENGTH) return draft;
  }
  return documentOf(report, 1);
}

function documentOf(report: Report, most: number): string {
  const section = (title: string, blocks: string[]): string[] =>
    blocks[0] ? [`### ${title}`, ...blocks] : [];
  const list = (items: readonly string[]): string[] =>
    firstOf(items, most, (shown) => [shown.map(bullet).join("\n")]);
  return [
    `## ${SIGNS[report.verdict]} ${headline(report)}`,
    `**Goal:** ${text(report.goal)}`,
    `${text(report.plan)}: ${progressText(report)}${report.review?.state === "clean" ? " The last review is clean." : ""}`,
    ...(report.verdict === "complete" ? [] : [`**Next:** ${text(report.next)}`]),
    ...section("Needs a look", list(report.attention.map(lookLine))),
    ...section("What changed", changes(report, most)),
    ...section(
      "Caveats",
      caveatGroups(report).flatMap(([title, messages]) =>
        messages.length > 3
          ? folded(`<b>${title}</b> (${messages.length})`, list(messages))
          : [`**${title}**`, ...list(messages)],
      ),
    ),
    ...section("Tasks", [...graph(report.tasks), ...evidence(report, most), ...logs(report, most)]),
    ...section(
      "Invariants",
      list(
        report.invariants.map(
          (one) => `${one.id} (${one.state}${one.trust ? `, ${one.trust}` : ""}): ${one.statement}`,
        ),
      ),
    ),
    ...section("Spend", spend(report, most)),
    ...section("Timeline", timeline(report, most)),
    ...section("Handoffs and successions", handoffs(report, most)),
    ...section("Amendments", amendments(report, most)),
    ...section("Decisions", decisions(report, most)),
    ...section("Escalations", escalations(report, most)),
    `<sub>${text(provenance(report))}</sub>`,
    SIGNATURE,
  ].join("\n\n");
}

/** Only ids are drawn: their alphabet holds nothing that Mermaid would read as syntax. */
function graph(tasks: readonly TaskReport[]): string[] {
  if (tasks.length > MAX_DRAWN_TASKS || tasks.every(({ after }) => after.length === 0)) return [];
  const nodes = new Map(tasks.map(({ id }, index) => [id, `t${index}`]));
  const lines = tasks.flatMap(({ id, state, after }) => [
    `  ${nodes.get(id)}["${id} · ${spaced(state)}"]`,
    ...after.map((before) => `  ${nodes.get(before)} --> ${nodes.get(id)}`),
  ]);
  return [markdownFence(["flowchart LR", ...lines].join("\n"), "mermaid")];
}

function evidence({ tasks }: Report, most: number): string[] {
  const rows = unfinishedFirst(tasks).flatMap(({ id, title, state, started, criteria }) => {
    const task = [`${id}: ${title}`, spaced(state)];
    if (criteria.length === 0) return [[...task, "", "no check", ""]];
    return criteria.map((one) => [
      ...task,
      `${one.id}: ${one.check}`,
      resultOf(one, started),
      trustOf(one) ?? "",
    ]);
  });
  return firstOf(rows, most, (shown) => [table(["Task", "State", "Check", "Result", "Trust"], shown)]);
}

function logs({ tasks }: Report, most: number): string[] {
  const all = unfinishedFirst(tasks).flatMap(({ criteria }) =>
    criteria.flatMap((one) =>
      logsOf(one).map(
        ([title, log]) =>
          `**${text(one.id)}** ${title}: ${text(log.path)}\n\n${markdownFence(logText(log), "text")}`,
      ),
    ),
  );
  return folded(
    "Logs",
    firstOf(all, Math.ceil(most / 20), (shown) => shown),
  );
}

function unfinishedFirst(tasks: readonly TaskReport[]): TaskReport[] {
  const rank = ({ state, started }: TaskReport): number => (state === "done" ? 2 : started ? 0 : 1);
  return tasks.toSorted((a, b) => rank(a) - rank(b));
}
