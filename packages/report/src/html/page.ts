import type { Report } from "../model/report.ts";
import { provenance, SIGNATURE } from "../model/wording.ts";
import { attention, caveats } from "./attention.ts";
import { invariants } from "./evidence.ts";
import { graph } from "./graph.ts";
import { header, titleOf } from "./header.ts";
import { accounts, amendments, decisions, escalations, handoffs, spend } from "./history.ts";
import { type Content, Markup, markup } from "./markup.ts";
import { lanes, type Present } from "./now.ts";
import { STYLE } from "./style.ts";
import { finalReview, taskList } from "./tasks.ts";
import { timeline } from "./timeline.ts";

/** The parts of the page that `dwp ui` replaces one by one. Each is one element with an id. */
export interface Regions {
  readonly title: string;
  readonly header: Markup;
  readonly nav: Markup;
  readonly sections: readonly Markup[];
  readonly footer: Markup;
}

/** One file with no script. Its policy makes the browser refuse any request, should markup ever slip in. */
export function reportHtml(report: Report): string {
  return documentOf(
    regionsOf(report),
    markup`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${new Markup(STYLE)}</style>`,
  );
}

/** The same page for `dwp ui`, whose policy allows nothing inline. */
export function liveHtml(regions: Regions): string {
  return documentOf(
    regions,
    markup`<link rel="stylesheet" href="style.css"><link rel="icon" href="icon.svg"><script type="module" src="script.js"></script>`,
    markup`<div class="toasts" role="status"><p id="connection" class="bad"></p><p id="toast" class="good"></p></div>`,
  );
}

/** A section with nothing to show is left out. On the live page it is hidden instead, since it may get something. */
export function regionsOf(report: Report, present?: Present): Regions {
  const sections = Object.entries(bodiesOf(report, present))
    .map(([title, body]) => ({ title, body, id: title.toLowerCase().replaceAll(" ", "-") }))
    .filter(({ body }) => body || present);
  return {
    title: `${titleOf(report, present?.run)}: ${report.plan}`,
    header: header(report, present),
    nav: markup`<nav id="contents">${sections.map(({ id, title, body }) => body && markup`<a href="#${id}">${title}</a>`)}</nav>`,
    sections: sections.map(({ id, title, body }) =>
      body
        ? markup`<section id="${id}"><h2>${title}</h2>${body}</section>`
        : markup`<section id="${id}" hidden></section>`,
    ),
    footer: markup`<footer id="provenance">${provenance(report)}</footer>`,
  };
}

function bodiesOf(report: Report, present: Present | undefined): Record<string, Content> {
  const isLive = present !== undefined;
  return {
    "Needs a look": attention(report, isLive),
    Now: present?.run && lanes(report, present.run, present.now),
    Tasks: [graph(report.tasks), taskList(report, isLive)],
    "Final Review": finalReview(report),
    Caveats: caveats(report),
    Timeline: timeline(report),
    Invariants: invariants(report),
    Spend: spend(report),
    Accounts: accounts(report),
    "Handoffs and successions": handoffs(report),
    Amendments: amendments(report),
    Decisions: decisions(report),
    Escalations: escalations(report),
  };
}

function documentOf({ title, header, nav, sections, footer }: Regions, head: Markup, end?: Markup): string {
  return markup`<!doctype html>
${new Markup(SIGNATURE)}
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${head}
<title>${title}</title>
</head>
<body>
${header}
${nav}
<main>
${sections.map((section) => markup`${section}\n`)}</main>
${footer}${end}
</body>
</html>`.source;
}
