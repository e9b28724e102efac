import type { Look, Report } from "../model/report.ts";
import { LOOK_TITLES } from "../model/story.ts";
import { caveatGroups } from "../model/wording.ts";
import { answerForm, resumeForm } from "./controls.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { code, fold, list, type Tone, tag } from "./parts.ts";

/** The rest are folded, so that the tasks can still be reached. */
const MAX_SHOWN = 8;

const TONES: Readonly<Record<Look["kind"], Tone>> = {
  problem: "bad",
  question: "bad",
  stopped: "warn",
  parked: "warn",
  obstacle: "bad",
  finding: "bad",
  doubt: "bad",
  proof: "warn",
};

export function attention({ attention: looks, tasks }: Report, isLive: boolean): Content {
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const cards = looks.map((look) => card(look, titles.get(look.task ?? ""), isLive));
  const rest = cards.slice(MAX_SHOWN);
  return (
    cards.length > 0 && [cards.slice(0, MAX_SHOWN), rest.length > 0 && fold(`${rest.length} more`, rest)]
  );
}

export function caveats(report: Report): Content {
  const groups = caveatGroups(report).map(([title, messages]) =>
    fold(
      markup`<b>${title}</b> <span class="aside">${messages.length}</span>`,
      list(messages),
      messages.length <= 3,
    ),
  );
  return groups.length > 0 && markup`<div class="notice warn">${groups}</div>`;
}

function card({ kind, task, message, next, seq }: Look, title: string | undefined, isLive: boolean): Markup {
  const form =
    kind === "question" && seq !== null
      ? answerForm(seq)
      : kind === "stopped" && task !== null && resumeForm(task);
  // With an id, a card that is being typed in stays itself when others come and go.
  return markup`<div class="look ${TONES[kind]}"${seq !== null && markup` id="look-${seq}"`}>
<p>${tag(TONES[kind], LOOK_TITLES[kind])} ${task !== null && markup`<a href="#${task}"><b>${title}</b></a> <span class="aside id">${task}</span>`}</p>
<p class="quote">${message}</p>${(isLive && form) || (next !== null && markup`<p>Next: ${code(next)}</p>`)}</div>`;
}
