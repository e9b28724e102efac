/* What only the live page has: the lead's lanes and its queue. */
import type { LaneStatus, RunStatus } from "../live/run-status.ts";
import { elapsedText, QUEUE_STATES, usageText } from "../live/wording.ts";
import type { Report } from "../model/report.ts";
import { stopRunForm } from "./controls.ts";
import { type Markup, markup } from "./markup.ts";
import { tag } from "./parts.ts";

/** What `dwp ui` knows besides the records. */
export interface Present {
  readonly run: RunStatus | null;
  readonly now: number;
}

const QUEUE_TONES = { gating: "busy", gated: "good", failed: "bad" } as const;

export function lanes({ tasks }: Report, run: RunStatus, now: number): Markup {
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const queue = run.queue.map(
    ({ task, state }) =>
      markup`<a href="#${task}">${tag(QUEUE_TONES[state], `${task} · ${QUEUE_STATES[state]}`)}</a>`,
  );
  return markup`<div class="lanes">${run.lanes.map((one) => lane(one, titles.get(one.task ?? ""), now))}</div>
${run.lanes.length === 0 && markup`<p class="aside">Nothing is under way.</p>`}
${run.waiting && markup`<p class="notice warn">Waiting: ${run.waiting}</p>`}
${queue.length > 0 && markup`<p class="legend"><span>Merge queue</span>${queue}</p>`}
<div id="run-controls">${stopRunForm()}</div>`;
}

function lane(status: LaneStatus, title: string | undefined, now: number): Markup {
  const { task, doing, since, account, run, activity } = status;
  const name =
    task === null
      ? markup`<b class="title">The whole plan</b>`
      : markup`<a class="title" href="#${task}"><b>${title}</b></a>`;
  const lines = activity.map((line) => markup`<div>${line}</div>`);
  return markup`<div class="lane busy"><p class="line"><i class="pulse"></i>${name}<span class="clock">${elapsedText(since, now)}</span></p>
<p class="aside">${[task, doing, account, usageText(status)].filter(Boolean).join(" · ")}</p>
${run !== null && markup`<div class="activity">${lines.length > 0 ? lines : markup`<div>No output yet.</div>`}</div>`}</div>`;
}
