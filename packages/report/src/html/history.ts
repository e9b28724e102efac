import { countOf } from "@dwp/wire";
import { changesOfHands, runsByAccount } from "../model/history.ts";
import type { Epoch, Handoff, Moment, Report, Spend } from "../model/report.ts";
import {
  amendmentFacts,
  amendmentTitle,
  answerOf,
  classOf,
  costOf,
  decisionFacts,
  epochPacket,
  epochTitle,
  handoffTitle,
  outcomeOf,
  packetFacts,
  spendText,
  timeOf,
} from "../model/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { bar, facts, fold, list, rows, tag } from "./parts.ts";

const MAX_OPEN_PACKETS = 4;

export function spend({ budget }: Report): Content {
  return rows(
    budget.map(
      (one) =>
        markup`<div><div class="line"><span><b>${one.id}</b> ${spendText(one)}</span>${tag("quiet", one.enforced ? "enforced" : "advisory")}</div>${meter(one)}</div>`,
    ),
  );
}

export function accounts(report: Report): Content {
  return rows(
    runsByAccount(report).map(([account, runs]) =>
      fold(
        markup`<b class="title">${account}</b><span class="aside">${countOf(runs.length, "run")}, ${costOf(runs)}</span>`,
        list(
          runs.map((run) => markup`${run.task}: ${outcomeOf(run)} <span class="aside id">${run.id}</span>`),
        ),
      ),
    ),
  );
}

export function handoffs(report: Report): Content {
  const isFew = report.handoffs.length <= MAX_OPEN_PACKETS;
  return rows(
    changesOfHands(report).map((one) => ("epoch" in one ? epochCard(one) : handoffCard(one, isFew))),
  );
}

export function amendments({ amendments }: Report): Content {
  return rows(
    amendments.map((one) => card(one, markup`<b>${amendmentTitle(one)}</b>`, facts(amendmentFacts(one)))),
  );
}

export function decisions({ decisions }: Report): Content {
  return rows(
    decisions.map((one) =>
      card(
        one,
        markup`<b>${one.choice}</b> <span class="aside">${one.task ?? "the plan"} · ${one.by}</span>`,
        facts(decisionFacts(one)),
      ),
    ),
  );
}

export function escalations({ escalations }: Report): Content {
  return rows(
    escalations.map((one) =>
      card(
        one,
        markup`<b>${one.question}</b> <span class="aside">${one.task ?? "the plan"} · ${classOf(one)}</span> ${!one.answer && tag("bad", "open")}`,
        markup`<p class="quote">${answerOf(one)}</p>`,
      ),
    ),
  );
}

function meter({ limit, spent, pending }: Spend): Content {
  if (spent === null && pending === 0) return false;
  const taken = (spent ?? 0) + pending;
  const look = taken > limit ? "bad" : "busy";
  const parts = [
    { look, size: spent ?? 0 },
    { look: `${look} reserved`, size: pending },
  ];
  return bar("meter", parts, Math.max(limit, taken));
}

function handoffCard(handoff: Handoff, isOpen: boolean): Markup {
  const { packet, status, recorded, content } = handoff;
  const body = content ? facts(packetFacts(content)) : markup`<p>It cannot be read as a packet.</p>`;
  return card(
    recorded,
    markup`<b>${handoffTitle(handoff)}</b> ${tag(status === "pending" ? "warn" : "quiet", status)}`,
    fold(markup`Packet <span class="aside">${packet}</span>`, body, isOpen || status === "pending"),
  );
}

function epochCard(epoch: Epoch): Markup {
  const packet = epochPacket(epoch);
  return card(
    epoch,
    markup`<b>${epochTitle(epoch)}</b>`,
    packet && markup`<p class="aside">Packet: ${packet}</p>`,
  );
}

function card(moment: Moment | null, title: Content, body: Content): Markup {
  return markup`<article><span class="aside">${moment && timeOf(moment.at)}</span><div><p>${title}</p>${body}</div></article>`;
}
