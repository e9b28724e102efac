/* What agents did and asked, from the journal and the files that it names. */

import { type Delegation, delegationsOf } from "@dwp/delegation";
import { outcomeOf, readRun } from "@dwp/delegation/internal";
import { findPacket, listPackets } from "@dwp/handoff";
import { itemText } from "@dwp/handoff/internal";
import { resolveInside } from "@dwp/io";
import type { Plan, Escalation as Raised } from "@dwp/ledger";
import { escalationsOf as recordedEscalations } from "@dwp/ledger/queries";
import { unlessRefused } from "@dwp/wire";
import type { AgentRun, Escalation, Handoff, PacketContent, Review } from "../model/report.ts";
import type { Trail } from "./trail.ts";

export function agentRunsOf(plan: Plan, trail: Trail): AgentRun[] {
  return delegationsOf(plan).map((delegation) => {
    const { id, task, state, seq } = delegation;
    // One agent's broken file must not cost the whole report.
    const run = unlessRefused(() => readRun(plan, id));
    const outcome = run && unlessRefused(() => outcomeOf(run));
    const launch = launchOf(delegation, trail);
    return {
      id,
      task,
      state,
      ...launch,
      role: run?.role ?? (launch.mode === "read_only" ? "reviewer" : "writer"),
      status: outcome?.status ?? null,
      ended: state === "launched" ? null : (trail.moments.get(seq) ?? null),
      cost_usd: outcome?.cost_usd ?? null,
      tokens: outcome?.tokens?.total ?? null,
      reason: outcome?.reason ?? null,
      message: outcome?.text.trim() || null,
    };
  });
}

/** A verdict is recorded just after its reviewer's run has ended. */
export function reviewsOf({ reviews }: Trail, runs: readonly AgentRun[]): Review[] {
  const unclaimed = new Set(runs.filter(({ role }) => role === "reviewer"));
  return reviews.map(({ account, ...review }) => {
    const run = [...unclaimed].findLast(
      (one) =>
        one.account === account &&
        (review.task ?? one.task) === one.task &&
        (one.ended?.seq ?? Infinity) < review.seq,
    );
    if (run) unclaimed.delete(run);
    return { ...review, run: run?.id ?? null };
  });
}

export function handoffsOf(plan: Plan, { written, successors }: Trail): Handoff[] {
  return listPackets(plan.dir)
    .filter(({ path }) => resolveInside(plan.dir, path))
    .map(({ path, status, task, reason, author }) => ({
      packet: path,
      status,
      task: task ?? null,
      reason: reason ?? null,
      from: author ?? null,
      to: successors.get(path) ?? null,
      recorded: written.get(path) ?? null,
      content: contentOf(plan, path),
    }));
}

export function escalationsOf(plan: Plan): Escalation[] {
  return recordedEscalations(plan).map(
    ({ seq, ts, task = null, class: kind, topic = null, question, answer }) => ({
      seq,
      at: ts,
      task,
      class: kind,
      topic,
      question,
      answer: answer ? answerOf(answer) : null,
    }),
  );
}

function answerOf({ text, by, confirmed }: NonNullable<Raised["answer"]>): Escalation["answer"] {
  if (by.kind === "helper") return { text, by: "dwp", standing: "withdrawn" };
  if (by.kind === "agent") return { text, by: by.identity, standing: "relayed" };
  return { text, by: by.identity, standing: confirmed ? "confirmed" : "unconfirmed" };
}

type Launch = Pick<AgentRun, "account" | "mode" | "started">;

function launchOf({ id, launch }: Delegation, { inPlace }: Trail): Launch {
  if (!launch) return { ...inPlace.get(id), mode: "in_place" } as Launch;
  return {
    account: launch.profile ?? launch.kind ?? launch.via,
    mode: launch.worktree === null ? "read_only" : "worktree",
    started: { seq: launch.seq, at: launch.ts },
  };
}

function contentOf({ dir }: Plan, path: string): PacketContent | null {
  const packet = unlessRefused(() => findPacket({ dir }, { packet: path }))?.packet;
  if (!packet) return null;
  return {
    branch: packet.branch,
    head: packet.head,
    pushed: packet.pushed,
    dirty: packet.dirty,
    step: packet.step ?? null,
    done: packet.done.map(itemText),
    verified: packet.verified.map(itemText),
    next: packet.next.map(itemText),
    not_verified: packet.not_verified.map(itemText),
    open_asks: packet.open_asks.map(itemText),
    decisions: packet.decisions.map(itemText),
    lanes: packet.lanes.map(itemText),
  };
}
