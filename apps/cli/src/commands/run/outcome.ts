import {
  type Escalation,
  isPlanComplete,
  openEscalations,
  openPlan,
  type Plan,
  type PlanRef,
  taskStates,
} from "@dwp/ledger";
import { reviewOf } from "@dwp/ledger/queries";
import { STOP_TOPIC } from "@dwp/mail/internal";
import { recordedUsage, usageText } from "@dwp/report/internal";
import { resourceFold } from "@dwp/resources";
import type { RunResult } from "@dwp/swarm";
import type { Forecast } from "@dwp/swarm/internal";
import { countOf } from "@dwp/wire";
import { branchOf } from "@dwp/workspace/internal";
import { INTERRUPTED, type Outcome, type Session } from "../../shell/command.ts";
import { stepForPlan } from "../shared/plan.ts";
import { columns } from "../shared/style.ts";
import { leaveReport, proofLines } from "./ending.ts";

const PARKED = 6;

/** `resume` is the command that goes on from here. */
export async function runOutcome(
  ref: PlanRef,
  result: RunResult,
  resume: string,
  session: Session,
): Promise<Outcome> {
  const saved = result.outcome === "done" || result.outcome === "parked" ? await leaveReport(ref) : undefined;
  const reportLines = saved ? [`Report: ${saved.file}`] : [];
  const plan = openPlan(ref, { folds: [resourceFold] });
  const states = [...taskStates(plan)];
  const tally = `${states.filter(([, state]) => state === "done").length} of ${countOf(states.length, "task")} done`;
  const needs = result.outcome === "done" ? [] : openEscalations(plan);
  const review = reviewOf(plan);
  const json = {
    plan: plan.contract.plan,
    outcome: result.outcome,
    complete: isPlanComplete(plan),
    branch: branchOf(plan),
    stand_in: result.standIn ?? null,
    tasks: states.map(([id, state]) => ({ id, state })),
    review: review ?? null,
    report: saved?.file ?? null,
    handed_to: result.outcome === "handed_over" ? result.to : null,
    needs: needs.map(({ seq, class: name, task, question }) => ({
      seq,
      class: name,
      task: task ?? null,
      question,
    })),
  };
  const told = (exitCode: number, ...lines: string[]): Outcome => ({
    json,
    exitCode,
    text: lines.join("\n"),
  });

  switch (result.outcome) {
    case "done":
      return told(
        0,
        ...doneLines(plan, tally, result.verification.notes),
        ...(saved ? proofLines(saved.report) : []),
        ...reportLines,
        `Next: ${stepForPlan(landingStep(plan, result.standIn), ref.dir, session)}`,
      );
    case "handed_over":
      return told(0, `Handed over to ${result.to}, with ${tally}.`);
    case "stopped":
      return told(
        INTERRUPTED,
        `Stopped, with ${tally}. Work in hand is saved on its tasks' branches.`,
        `Next: ${resume}`,
      );
    case "released": {
      const released = `The lead has released the plan, with ${tally}.`;
      const isDone = json.complete && needs.length === 0;
      return isDone ? told(0, released) : told(PARKED, released, ...needLines(needs, resume, ref, session));
    }
    case "parked":
      return told(
        PARKED,
        `Parked, with ${tally}.${result.standIn ? ` The work so far is in ${result.standIn}.` : ""}`,
        ...reportLines,
        ...needLines(needs, resume, ref, session),
      );
  }
}

export function forecastOutcome(forecast: Forecast, resume: string): Outcome {
  const { branch, assignments, notices } = forecast;
  const places = { lane: "a lane", in_place: "the serial lane", child: "its own dwp run" };
  const rows = assignments.map(({ wave, task, place, account, reviewer }) => [
    ...[String(wave), task, places[place]],
    account ?? (place === "child" ? "-" : "none has room"),
    reviewer ?? "-",
  ]);
  const lines = [
    rows.length > 0
      ? columns([["WAVE", "TASK", "WHERE", "ACCOUNT", "REVIEWER"], ...rows])
      : "Every task is done.",
    ...notices.map((notice) => `Note: ${notice}`),
    `The work would go to the branch ${branch}. Nothing was started.`,
    `Next: ${resume}`,
  ];
  return { json: forecast, text: lines.join("\n") };
}

function doneLines(plan: Plan, tally: string, notes: readonly { message: string }[]): string[] {
  const review = reviewOf(plan);
  const spend = usageText(recordedUsage(plan));
  return [
    `Done and verified: ${plan.contract.plan}, ${tally}${spend && `, ${spend}`}.`,
    `REVIEW: ${review?.state}${review?.finding && `: ${review.finding}`}`,
    ...notes.slice(0, 5).map(({ message }) => `Note: ${message}`),
    ...(notes.length > 5 ? [`The report has ${countOf(notes.length - 5, "more note")}.`] : []),
  ];
}

function landingStep(plan: Plan, standIn: string | undefined): string {
  return standIn
    ? `dwp land. Until then the work is in ${standIn}, because you are using ${branchOf(plan)}. There: git merge ${standIn}`
    : `read the report, or the branch ${branchOf(plan)}. Then: dwp land`;
}

function needLines(
  needs: readonly Escalation[],
  resume: string,
  { dir }: PlanRef,
  session: Session,
): string[] {
  const awaited = needs.find(
    ({ task, topic }) => (task !== undefined || topic === undefined) && topic !== "child",
  );
  const step =
    awaited?.topic === STOP_TOPIC
      ? `dwp redo ${awaited.task}`
      : `dwp answer --seq ${awaited?.seq} "YOUR ANSWER"`;
  const first = awaited ? stepForPlan(step, dir, session) : "see to that";
  const mayWait = !awaited && needs.some(({ topic }) => topic === "capacity");
  return [
    ...needs.map(({ seq, class: name, task, question }) =>
      `  ${name} ${task ?? "the plan"} (seq ${seq}): ${question}`.replaceAll("\n", "\n    "),
    ),
    mayWait
      ? `Next: ${resume} after that, or now with --horizon TIME to have it wait`
      : `Next: ${needs.some(({ topic }) => topic !== "stopped") ? `${first}, then ` : ""}${resume}`,
  ];
}
