import type { Trust } from "@dwp/contract";
import type { Evidence, Moment, Report } from "../model/report.ts";
import { logsOf, logText, resultOf, TRUST, trustOf } from "../model/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { code, fold, rows, type Tone, tag } from "./parts.ts";

const TRUST_TONES: Readonly<Record<Trust, Tone>> = { observed: "good", imported: "warn", asserted: "warn" };

export function trustLegend(criteria: readonly Evidence[]): Markup {
  const entries = trustsOf(criteria).map((trust) => markup`<span>${trustTag(trust)} ${TRUST[trust]}</span>`);
  return markup`<p class="legend">${entries}</p>`;
}

/** Only evidence that dwp did not see for itself stands out in a task's row. */
export function trustTags(criteria: readonly Evidence[]): Markup[] {
  return trustsOf(criteria).flatMap((trust) => (trust === "observed" ? [] : trustTag(trust)));
}

export function invariants({ invariants }: Report): Content {
  return rows(
    invariants.map(({ id, statement, state, trust }) => {
      const tone = state === "pass" ? "good" : state === "fail" ? "bad" : "warn";
      return markup`<div class="line"><span>${statement} <span class="aside id">${id}</span></span><span class="tags">${trust && trustTag(trust)}${tag(tone, state)}</span></div>`;
    }),
  );
}

export function criterion(one: Evidence, started: Moment | null): Markup {
  const { statement, check, satisfied, run } = one;
  const tone = satisfied ? "good" : run && run.exit_code !== 0 ? "bad" : "quiet";
  const logs = logsOf(one).map(([title, log]) =>
    fold(
      markup`${title} <span class="aside">${log.path}</span>`,
      markup`<div class="log" tabindex="0"><pre>${logText(log)}</pre></div>`,
      tone === "bad",
    ),
  );
  return markup`<div class="criterion ${tone}"><p>${statement}</p>${!statement.includes(check) && markup`<p>${code(check)}</p>`}
<p><b class="result">${resultOf(one, started)}</b> <span class="aside">${one.id}${run && ` · ${run.trust} · event ${run.seq}`}</span></p>${logs}</div>`;
}

const trustTag = (trust: Trust): Markup => tag(TRUST_TONES[trust], trust);

function trustsOf(criteria: readonly Evidence[]): Trust[] {
  return [...new Set(criteria.flatMap((one) => trustOf(one) ?? []))];
}
