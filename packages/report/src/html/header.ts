import { countOf } from "@dwp/wire";
import { type RunStatus, totalOf } from "../live/run-status.ts";
import { elapsedText, timeLeftText, usdText } from "../live/wording.ts";
import type { Report, ReportState } from "../model/report.ts";
import { sizeOf } from "../model/story.ts";
import { amount, durationOf, headline, progressText } from "../model/wording.ts";
import { type Markup, markup } from "./markup.ts";
import type { Present } from "./now.ts";
import { bar, code, STATES, type Tone } from "./parts.ts";

type Figure = [value: string, label: string];

const LOOKS: Readonly<Record<ReportState, { tone: Tone; icon: string }>> = {
  complete: { tone: "good", icon: "M7 12.5l3.5 3.5L17 9" },
  in_progress: { tone: "busy", icon: "M12 6.5V12l3.5 2.5" },
  blocked: { tone: "warn", icon: "M9.5 8v8M14.5 8v8" },
  unsound: { tone: "bad", icon: "M8.5 8.5l7 7M15.5 8.5l-7 7" },
};

/** A question holds up one task, so a plan with a running lead is not called blocked. */
export function titleOf(report: Report, run: RunStatus | null | undefined): string {
  if (!run || report.verdict === "unsound") return headline(report);
  const questions = report.attention.filter(({ kind }) => kind === "question").length;
  return questions > 0 ? `Running, with ${countOf(questions, "question")} for you` : "Running";
}

export function header(report: Report, present?: Present): Markup {
  const run = present?.run;
  const { tone, icon } = LOOKS[run && report.verdict !== "unsound" ? "in_progress" : report.verdict];
  const shares = Object.entries(STATES).map(([state, { tone }]) => ({
    look: tone,
    size: report.tasks.filter((task) => task.state === state).length,
  }));
  const figures =
    present && run
      ? runFigures(run, present.now)
      : [[report.from && report.to ? durationOf(report.from, report.to) : "0 s", "on record"]];
  return markup`<header id="top" class="${tone}">
<p class="plan">${report.plan}</p>
<h1><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="12"/><path d="${icon}"/></svg>${titleOf(report, run)}</h1>
<p class="goal">${report.goal}</p>
${bar("progress", shares, report.tasks.length)}
<p class="progressText">${progressText(report)} ${!run && markup`Next: ${code(report.next)}`}</p>
<div class="figures">${[...figures, ...workFigures(report, run)].map(([value, label]) => markup`<p><b>${value}</b>${label}</p>`)}</div>
</header>`;
}

function runFigures({ since, estimate }: RunStatus, now: number): Figure[] {
  const more = estimate?.cost_usd ? `, and ${usdText(estimate.cost_usd)}` : "";
  return [
    [elapsedText(since, now), "running"],
    ...(estimate ? [[timeLeftText(estimate), `left${more}`] satisfies Figure] : []),
  ];
}

function workFigures(
  { tasks, gates, agent_runs, handoffs, review }: Report,
  run: RunStatus | null | undefined,
): Figure[] {
  const cost = totalOf([...agent_runs, ...(run?.lanes ?? [])]).cost_usd;
  const { files, added, removed } = sizeOf(tasks.flatMap(({ changes }) => changes));
  const failed = gates.filter(({ exit_code }) => exit_code !== 0).length;
  const accountCount = new Set(agent_runs.map(({ account }) => account)).size;
  const counted = (count: number, noun: string, more = ""): Figure | false =>
    count > 0 && [amount(count), `${noun}${count === 1 ? "" : "s"}${more}`];
  const figures: (Figure | false)[] = [
    cost !== null && [usdText(cost), "spent"],
    files > 0 && [`+${amount(added)} −${amount(removed)}`, `in ${countOf(files, "file")}`],
    counted(gates.length, "gate run", failed > 0 ? `, ${amount(failed)} failed` : ""),
    counted(agent_runs.length, "agent run", ` on ${countOf(accountCount, "account")}`),
    counted(handoffs.length, "handoff"),
    !run && [review?.state ?? "none", "review"],
  ];
  return figures.filter((figure) => figure !== false);
}
