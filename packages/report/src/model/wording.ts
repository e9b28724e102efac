/* The phrases that the page and the Markdown share. */
import type { Trust } from "@dwp/contract";
import { CLASSES } from "@dwp/mail";
import { countOf, cut, type Instant, instantOf, someOf } from "@dwp/wire";
import { landedText } from "../live/wording.ts";
import {
  type AgentRun,
  type Amendment,
  type Decision,
  type Epoch,
  type Escalation,
  type Evidence,
  type GateRun,
  type Handoff,
  type Log,
  type Moment,
  type PacketContent,
  REPORT_SCHEMA,
  type Report,
  type Spend,
} from "./report.ts";

/** A line of both documents, by which dwp knows a file that it may replace. */
export const SIGNATURE = `<!-- ${REPORT_SCHEMA} -->`;

/** A term and what is said of it. One with nothing to say is left out. */
export type Fact = readonly [term: string, values: readonly string[]];

export const TRUST: Readonly<Record<Trust, string>> = {
  observed: "the ledger ran the check itself",
  imported: "taken from another system's record",
  asserted: "somebody's word; nothing was run",
};

const CAVEAT_TITLES: Readonly<Record<string, string>> = {
  review: "Review",
  unconfirmed: "Not confirmed at a terminal",
  unproven: "Checks never shown to catch a defect",
  reference: "Judged by the reference's looser rule",
  flaky: "Flaky checks",
  failed_at_start: "Already failing at the start",
  no_check: "Tasks with no check",
  unchecked: "Criteria that no task checks",
  out_of_scope: "Changes outside the scope",
};

/** The report in one line, such as `Complete. 3 of 3 tasks done. The records verify.` */
export function reportLine(report: Report): string {
  return `${headline(report)}. ${progressText(report)}`;
}

export function headline({ verdict, caveats }: Report): string {
  if (verdict !== "complete")
    return { in_progress: "In progress", blocked: "Blocked", unsound: "Does not verify" }[verdict];
  return caveats.length > 0 ? `Complete, with ${countOf(caveats.length, "caveat")}` : "Complete";
}

export function progressText({ tasks, findings, landed }: Report): string {
  const done = tasks.filter(({ state }) => state === "done").length;
  const records =
    findings.length > 0 ? `Verification found ${countOf(findings.length, "problem")}` : "The records verify";
  return `${done} of ${countOf(tasks.length, "task")} done. ${records}.${landed ? ` ${landedText(landed)}.` : ""}`;
}

export function provenance({ revision, contract_id, approved_by, events, to }: Report): string {
  const approval = approved_by === null ? "not approved" : `approved by ${approved_by}`;
  return (
    `Contract ${contract_id.slice(0, 12)}, revision ${revision}, ${approval}. ` +
    `From ${countOf(events, "event")}${to ? ` up to ${timeOf(to)} UTC` : ""}. ` +
    "No check was run for this report: dwp verify --rerun runs them on the present tree."
  );
}

/** The messages under each kind's title. */
export function caveatGroups({ caveats }: Report): [title: string, messages: string[]][] {
  const titleOf = (kind: string): string => CAVEAT_TITLES[kind] ?? "Notes on the records";
  return [...new Set(caveats.map(({ kind }) => titleOf(kind)))].map((title) => [
    title,
    caveats.filter(({ kind }) => titleOf(kind) === title).map(({ message }) => message),
  ]);
}

/** `started` is the start of the task's latest attempt. */
export function resultOf({ satisfied, mechanism, run, control }: Evidence, started: Moment | null): string {
  if (!satisfied && run && started && run.seq < started.seq)
    return "not run since the task was started again";
  if (!satisfied) return run || control ? mechanism : "no evidence yet";
  const closings: Record<string, string> = {
    evidence: "passed",
    control_pair: "passed, and failed before the work",
    signoff: `signed off by ${run?.by}`,
    reconciled: "closed by an amendment; nothing was run",
  };
  return closings[mechanism] ?? mechanism;
}

/** A control's pair can close a criterion by itself. */
export const trustOf = ({ run, control }: Evidence): Trust | undefined => (run ?? control)?.trust;

export function gateTitle({ criterion, exit_code, trust }: GateRun): string {
  return `${criterion} ${exit_code === 0 ? "passed" : `failed with exit ${exit_code}`} (${trust})`;
}

export function logsOf({ run, control }: Evidence): [title: string, log: Log][] {
  const logs: [string, Log][] = [];
  if (run?.log) logs.push([run.trust === "observed" ? `Log, exit ${run.exit_code}` : "Cited file", run.log]);
  if (control?.log) logs.push([`Control, ${spaced(control.verdict)}`, control.log]);
  return logs;
}

export function logText({ tail, truncated }: Log): string {
  if (tail === null) return "Not shown: the file is missing, or lies outside the plan.";
  return truncated ? `[…]\n${tail}` : tail;
}

export function spendText({ spent, limit, unit, pending, asserted }: Spend): string {
  return [
    `${spent === null ? "not measured; limit" : `${amount(spent)} of`} ${amount(limit)} ${unit}`,
    ...(spent !== null && spent > limit ? ["over the limit"] : []),
    ...(pending > 0 ? [`${amount(pending)} reserved`] : []),
    ...(asserted === null ? [] : [`${amount(asserted)} asserted`]),
  ].join(", ");
}

export function costOf(runs: readonly AgentRun[]): string {
  const costs = runs.flatMap(({ cost_usd }) => cost_usd ?? []);
  const total = amount(costs.reduce((sum, cost) => sum + cost, 0));
  return costs.length === 0
    ? "no cost reported"
    : `${total} USD${costs.length < runs.length ? " or more" : ""}`;
}

export function outcomeOf({ state, status, mode, started, ended }: AgentRun): string {
  const outcome = state === "launched" ? "running" : status === "usage_limit" ? "usage limit" : state;
  const took = ended ? ` after ${durationOf(started.at, ended.at)}` : "";
  return `${outcome}${took}${mode === "worktree" ? "" : ` (${spaced(mode)})`}`;
}

export function handoffTitle({ task, from, to, reason }: Handoff): string {
  const parties = `${from ? ` from ${from}` : ""}${to ? ` to ${to}` : ""}`;
  if (task === "lead") return `The lead's work handed off${parties}`;
  return `${task ?? "Work"} handed off${parties}${reason ? ` (${spaced(reason)})` : ""}`;
}

export function packetFacts(packet: PacketContent): Fact[] {
  return factsOf({
    Branch: [`${packet.branch} at ${packet.head.slice(0, 12)}, ${packet.pushed ? "pushed" : "not pushed"}`],
    Uncommitted: [someOf(packet.dirty)],
    Step: [packet.step ?? ""],
    Done: packet.done,
    "Said to be verified": packet.verified,
    "Not verified": packet.not_verified,
    Next: packet.next,
    "Open asks": packet.open_asks,
    Decisions: packet.decisions,
    Lanes: packet.lanes,
  });
}

export function epochTitle({ epoch, via, lead, previous, reason }: Epoch): string {
  const change = {
    claim: `${lead} took the lead`,
    handover: `${previous} handed the lead to ${lead}`,
    takeover: `${lead} took over from ${previous}`,
    release: `${previous} released the plan`,
  }[via];
  return `Epoch ${epoch}: ${change}${reason ? ` (${reason})` : ""}`;
}

/** Nothing where the lead did not change hands. */
export function epochPacket({ via, packet }: Epoch): string | undefined {
  return packet ?? (via === "handover" || via === "takeover" ? "none was left" : undefined);
}

export function answerOf({ answer }: Escalation): string {
  if (!answer) return "Nobody has answered yet.";
  const { text, by, standing } = answer;
  if (standing === "withdrawn") return `Withdrawn: ${text}`;
  return standing === "relayed"
    ? `Answer relayed by ${by} (unconfirmed): ${text}`
    : `${by} answered (${standing}): ${text}`;
}

export function classOf(escalation: Escalation): string {
  const meaning = Object.entries(CLASSES).find(([name]) => name === escalation.class)?.[1];
  return meaning ? `${escalation.class} ${meaning.title}` : escalation.class;
}

export function decisionFacts({ reason, options, choice, undo }: Decision): Fact[] {
  return factsOf({
    Why: [reason],
    "Instead of": options.filter((option) => option !== choice),
    "To undo": [undo],
  });
}

export const amendmentTitle = ({ by, reason }: Amendment): string => `${by} amended the plan: ${reason}`;

export function amendmentFacts({ before, after, tasks, invalidated }: Amendment): Fact[] {
  return factsOf({
    Before: [before],
    After: [after],
    Tasks: [someOf(tasks)],
    "Evidence voided": [someOf(invalidated)],
  });
}

function factsOf(facts: Readonly<Record<string, readonly string[]>>): Fact[] {
  return Object.entries(facts).filter(([, values]) => values.some(Boolean));
}

export function durationOf(from: Instant, to: Instant): string {
  const seconds = Math.max(0, Math.round((Date.parse(to) - Date.parse(from)) / 1000) || 0);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 48) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

/** The first line of a message that is not a heading. */
export function gistOf(message: string): string {
  const lines = message.split("\n").filter((line) => line.trim());
  return shortened((lines.find((line) => !line.startsWith("#")) ?? lines[0] ?? "").trim(), 200);
}

export function shortened(text: string, length: number): string {
  return cut(text, length) === text ? text : `${cut(text, length - 1)}…`;
}

/** In UTC. The standard lets an event carry an offset, and even a date that does not exist. */
export function timeOf(at: Instant): string {
  const time = Date.parse(at);
  return (Number.isNaN(time) ? at : instantOf(time)).slice(0, 19).replace("T", " ");
}

export const spaced = (word: string): string => word.replaceAll("_", " ");

/** Two decimals, or more where those would show a small amount as 0. */
export const amount = (value: number): string =>
  value.toLocaleString("en-US", value < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 });
