import type { Trust } from "@dwp/contract";
import type { TaskState } from "@dwp/ledger";
import { countOf, someOf } from "@dwp/wire";
import type { Evidence, Report, TaskReport } from "../model/report.ts";
import { durationOf, logsOf, logText, resultOf, spaced, TRUST, timeOf, trustOf } from "../model/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { code, fold, rows, STATES, type Tone, tag } from "./parts.ts";

const MAX_OPEN_TASKS = 6;
/** With more, only those under way stay in sight, so that the rest of the page can be reached. */
const MAX_LISTED_TASKS = 40;
const TRUST_TONES: Readonly<Record<Trust, Tone>> = { observed: "good", imported: "warn", asserted: "warn" };

export function evidence({ tasks }: Report): Content {
  const legend = trustsOf(tasks.flatMap(({ criteria }) => criteria)).map(
    (trust) => markup`<span>${trustTag(trust)} ${TRUST[trust]}</span>`,
  );
  const rowsOf = (...states: TaskState[]): Markup[] =>
    tasks.flatMap((task, index) =>
      states.includes(task.state) ? taskRow(task, index + 1, tasks.length <= MAX_OPEN_TASKS) : [],
    );
  const group = (title: string, members: readonly Markup[]): Content =>
    members.length > 0 &&
    fold(markup`<b class="title">${countOf(members.length, "task")} ${title}</b>`, rows(members));
  const shown =
    tasks.length <= MAX_LISTED_TASKS
      ? rowsOf("done", "in_progress", "blocked", "ready", "waiting")
      : [
          rowsOf("in_progress", "blocked"),
          group("done", rowsOf("done")),
          group("to do", rowsOf("ready", "waiting")),
        ];
  return markup`${rows(shown)}<p class="legend">${legend}</p>`;
}

export function invariants({ invariants }: Report): Content {
  return rows(
    invariants.map(({ id, statement, state, trust }) => {
      const tone = state === "pass" ? "good" : state === "fail" ? "bad" : "warn";
      return markup`<div class="line"><span>${statement} <span class="aside id">${id}</span></span><span class="tags">${trust && trustTag(trust)}${tag(tone, state)}</span></div>`;
    }),
  );
}

function taskRow(
  { id, title, state, after, started, done, criteria }: TaskReport,
  number: number,
  isFew: boolean,
): Markup {
  const { tone, sign } = STATES[state];
  const summary = markup`<span class="number">${number}</span><span class="title"><b>${title}</b> <span class="aside id">${id}</span></span>
<span class="tags">${trustsOf(criteria).map(trustTag)}${tag(tone, `${sign} ${spaced(state)}`)}</span>`;
  const notes = [
    after.length > 0 && `After ${someOf(after)}.`,
    started && `Started ${timeOf(started.at)}${done ? `, done in ${durationOf(started.at, done.at)}` : ""}.`,
  ];
  // The anchor is inside the fold, which a browser then opens for whoever follows a link to it.
  const body = markup`<div class="task" id="${id}">${criteria.length > 0 ? criteria.map(criterion) : markup`<p>It has no check.</p>`}<p class="aside">${notes.filter(Boolean).join(" ")}</p></div>`;
  return fold(summary, body, isFew || (started !== null && state !== "done"));
}

function criterion(one: Evidence): Markup {
  const { statement, check, satisfied, run } = one;
  const tone = satisfied ? "good" : run && run.exit_code !== 0 ? "bad" : "quiet";
  const logs = logsOf(one).map(([title, log]) =>
    fold(
      markup`${title} <span class="aside">${log.path}</span>`,
      markup`<div class="log" tabindex="0"><pre>${logText(log)}</pre></div>`,
      tone === "bad",
    ),
  );
  return markup`<div class="criterion ${tone}"><p>${statement}</p>${check !== statement && markup`<p>${code(check)}</p>`}
<p><b class="result">${resultOf(one)}</b> <span class="aside">${one.id}${run && ` · ${run.trust} · event ${run.seq}`}</span></p>${logs}</div>`;
}

const trustTag = (trust: Trust): Markup => tag(TRUST_TONES[trust], trust);

function trustsOf(criteria: readonly Evidence[]): Trust[] {
  return [...new Set(criteria.flatMap((one) => trustOf(one) ?? []))];
}
