import { countOf } from "@dwp/wire";
import type { Report, ReportState } from "../model/report.ts";
import {
  amount,
  caveatGroups,
  durationOf,
  headline,
  progressText,
  provenance,
  SIGNATURE,
} from "../model/wording.ts";
import { evidence, invariants } from "./evidence.ts";
import { graph } from "./graph.ts";
import { accounts, amendments, decisions, escalations, handoffs, spend } from "./history.ts";
import { type Content, Markup, markup } from "./markup.ts";
import { code, fold, list, STATES, type Tone } from "./parts.ts";
import { STYLE } from "./style.ts";
import { timeline } from "./timeline.ts";

const LOOKS: Readonly<Record<ReportState, { tone: Tone; icon: string }>> = {
  complete: { tone: "good", icon: "M7 12.5l3.5 3.5L17 9" },
  in_progress: { tone: "busy", icon: "M12 6.5V12l3.5 2.5" },
  blocked: { tone: "warn", icon: "M9.5 8v8M14.5 8v8" },
  unsound: { tone: "bad", icon: "M8.5 8.5l7 7M15.5 8.5l-7 7" },
};

/** One file with no script. Its policy makes the browser refuse any request, should markup ever slip in. */
export function reportHtml(report: Report): string {
  const sections = sectionsOf(report).map(([title, body]) => ({
    title,
    body,
    id: title.toLowerCase().replaceAll(" ", "-"),
  }));
  return markup`<!doctype html>
${new Markup(SIGNATURE)}
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${headline(report)}: ${report.plan}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${header(report)}
<nav>${sections.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav>
<main>
${sections.map(({ id, title, body }) => markup`<section id="${id}"><h2>${title}</h2>${body}</section>\n`)}</main>
<footer>${provenance(report)}</footer>
</body>
</html>`.source;
}

/** Only those that have something to show. */
function sectionsOf(report: Report): [title: string, body: Content][] {
  return Object.entries({
    "Needs attention": attention(report),
    Caveats: caveats(report),
    Tasks: graph(report.tasks),
    Timeline: timeline(report),
    Evidence: evidence(report),
    Invariants: invariants(report),
    Spend: spend(report),
    Accounts: accounts(report),
    "Handoffs and successions": handoffs(report),
    Amendments: amendments(report),
    Decisions: decisions(report),
    Escalations: escalations(report),
  }).filter(([, body]) => body);
}

function header(report: Report): Markup {
  const { tone, icon } = LOOKS[report.verdict];
  const shares = Object.entries(STATES).map(([state, look]) => {
    const count = report.tasks.filter((task) => task.state === state).length;
    return count > 0 && markup`<i class="${look.tone}" style="flex:${count}"></i>`;
  });
  return markup`<header class="${tone}">
<p class="plan">${report.plan}</p>
<h1><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="12"/><path d="${icon}"/></svg>${headline(report)}</h1>
<p class="goal">${report.goal}</p>
<div class="progress" aria-hidden="true">${shares}</div>
<p class="progressText">${progressText(report)} ${report.verdict !== "complete" && markup`Next: ${code(report.next)}`}</p>
<div class="figures">${figures(report).map(([value, label]) => markup`<p><b>${value}</b>${label}</p>`)}</div>
</header>`;
}

function figures({
  from,
  to,
  gates,
  agent_runs,
  handoffs,
  review,
}: Report): [value: string, label: string][] {
  const failed = gates.filter(({ exit_code }) => exit_code !== 0).length;
  const accountCount = new Set(agent_runs.map(({ account }) => account)).size;
  const counted = (count: number, noun: string, more = ""): [string, string][] =>
    count > 0 ? [[amount(count), `${noun}${count === 1 ? "" : "s"}${more}`]] : [];
  return [
    [from && to ? durationOf(from, to) : "0 s", "on record"],
    ...counted(gates.length, "gate run", failed > 0 ? `, ${amount(failed)} failed` : ""),
    ...counted(agent_runs.length, "agent run", ` on ${countOf(accountCount, "account")}`),
    ...counted(handoffs.length, "handoff"),
    [review?.state ?? "none", "review"],
  ];
}

function attention({ findings, blockers }: Report): Content {
  const items = [
    ...findings.map(({ message, next }) => markup`${message}<br>Next: ${code(next)}`),
    ...blockers,
  ];
  return items.length > 0 && markup`<div class="notice bad">${list(items)}</div>`;
}

function caveats(report: Report): Content {
  const groups = caveatGroups(report).map(([title, messages]) =>
    fold(
      markup`<b>${title}</b> <span class="aside">${messages.length}</span>`,
      list(messages),
      messages.length <= 3,
    ),
  );
  return groups.length > 0 && markup`<div class="notice warn">${groups}</div>`;
}
