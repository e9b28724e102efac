import { countOf } from "@dwp/wire";
import { changesOfHands, runsByAccount, stepsOf } from "../model/history.ts";
import type { Epoch, Handoff, Report } from "../model/report.ts";
import {
  amendmentFacts,
  amendmentTitle,
  answerOf,
  classOf,
  costOf,
  decisionFacts,
  epochPacket,
  epochTitle,
  type Fact,
  handoffTitle,
  packetFacts,
  spendText,
  timeOf,
} from "../model/wording.ts";
import { firstOf, folded, nested, table } from "./text.ts";

export function timeline(report: Report, most: number): string[] {
  const steps = stepsOf(report);
  const blocks = firstOf(steps.toReversed(), most, (newest) => [
    table(
      ["UTC", "Task", "What happened"],
      newest.toReversed().map(({ at, task, what }) => [timeOf(at), task ?? "", what]),
    ),
  ]);
  return folded(countOf(steps.length, "step"), blocks);
}

export function spend(report: Report, most: number): string[] {
  const limits = report.budget.map((one) => [one.id, spendText(one), one.enforced ? "enforced" : "advisory"]);
  const accounts = runsByAccount(report).map(([account, runs]) => [account, `${runs.length}`, costOf(runs)]);
  return [
    ...firstOf(limits, most, (shown) => [table(["Limit", "Spent", "Kind"], shown)]),
    ...firstOf(accounts, most, (shown) => [table(["Account", "Runs", "Cost"], shown)]),
  ];
}

export function handoffs(report: Report, most: number): string[] {
  return nested(
    changesOfHands(report).map((one) => ("epoch" in one ? epochLines(one) : handoffLines(one))),
    most,
  );
}

export function amendments({ amendments }: Report, most: number): string[] {
  return nested(
    amendments.map((one) => [amendmentTitle(one), ...amendmentFacts(one).map(lineOf)]),
    most,
  );
}

export function decisions({ decisions }: Report, most: number): string[] {
  const items = decisions.map((one) => [
    `${one.task ?? "The plan"}, decided by ${one.by}: ${one.choice}`,
    ...decisionFacts(one).map(lineOf),
  ]);
  return nested(items, most);
}

export function escalations({ escalations }: Report, most: number): string[] {
  const items = escalations.map((one) => [
    `${one.task ?? "The plan"} (${classOf(one)}): ${one.question}`,
    answerOf(one),
  ]);
  return nested(items, most);
}

function epochLines(epoch: Epoch): string[] {
  const packet = epochPacket(epoch);
  return [epochTitle(epoch), ...(packet ? [`Packet: ${packet}`] : [])];
}

function handoffLines(handoff: Handoff): string[] {
  const { status, packet, content } = handoff;
  return [
    handoffTitle(handoff),
    `Packet (${status}): ${packet}`,
    ...(content ? packetFacts(content).map(lineOf) : []),
  ];
}

const lineOf = ([term, values]: Fact): string => `${term}: ${values.join("; ")}`;
