/* The forms of `dwp ui`. Each button names an act of `ui/acts.ts`, which the page's script sends. */
import type { TaskReport } from "../model/report.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { fold } from "./parts.ts";

export function answerForm(seq: number): Markup {
  return form({ seq }, words(`answer-${seq}`, "Your answer"), button("answer", "Answer", "main"));
}

export function resumeForm(task: string): Markup {
  return form({ task }, false, button("redo", "Resume", "main"));
}

export function steeringForm({ id: task, state, started }: TaskReport): Markup {
  if (state === "done") {
    const buttons = [button("send-back", "Send back", "main"), button("redo", "Check again")];
    return form({ task }, words(`say-${task}`, "What must change?"), buttons);
  }
  return form({ task }, words(`say-${task}`, "Tell its agent something"), [
    button("tell", "Tell", "main"),
    started && button("tell-now", "Interrupt and tell"),
    state === "blocked" ? button("redo", "Resume") : button("stop", "Stop", "grave"),
    state === "in_progress" && button("stop-now", "Stop now", "grave"),
  ]);
}

/** Behind a fold, since only a terminal can start the run again. */
export function stopRunForm(): Markup {
  const buttons = [
    button("stop", "Let turns finish, then stop", "grave"),
    button("stop-now", "Stop now", "grave"),
  ];
  return markup`<div class="stopRun">${fold("Stop the run", form({}, false, buttons))}</div>`;
}

function form(fields: Readonly<Record<string, string | number>>, input: Content, buttons: Content): Markup {
  const hidden = Object.entries(fields).map(
    ([name, value]) => markup`<input type="hidden" name="${name}" value="${value}">`,
  );
  return markup`<form>${hidden}${input}<p class="buttons">${buttons}</p><output role="alert"></output></form>`;
}

function words(id: string, label: string): Markup {
  return markup`<textarea id="${id}" name="text" rows="2" aria-label="${label}" placeholder="${label}"></textarea>`;
}

function button(act: string, label: string, look = ""): Markup {
  const sendsWords = ["answer", "tell", "tell-now", "send-back"].includes(act);
  return markup`<button name="act" value="${act}" class="${look}"${sendsWords && " data-sends-words"}>${label}</button>`;
}
