/* What a lead adds to a writer's brief: how earlier turns went, what others have done and said, and how to reach it. */
import type { Task } from "@dwp/contract";
import { itemText } from "@dwp/handoff/internal";
import { openPlan, type Plan } from "@dwp/ledger";
import { escalationsOf } from "@dwp/ledger/queries";
import { letterOf } from "@dwp/mail/internal";
import { type AgentPlace, type BriefSection, composeBrief } from "@dwp/runner/internal";
import { clipped, fitted, otherTaskSections, prose, summaryOf } from "@dwp/runner/internal/briefs";
import type { Message } from "@dwp/succession/internal";
import { someOf } from "@dwp/wire";
import type { Lead } from "../context.ts";
import { decisionsFold } from "../rules/decisions.ts";
import type { OpenLane } from "../rules/effects.ts";
import { progressOf } from "../rules/progress.ts";
import type { TakenPacket } from "./packets.ts";

interface Briefing {
  readonly task: Task;
  readonly place: AgentPlace;
  readonly lane: OpenLane;
  readonly packet: TakenPacket | undefined;
  readonly mail: readonly Message[];
}

const LAST_TURN_BYTES = 2000;
const DECISIONS_BYTES = 2500;

/** One line each, with plain flags: not every agent CLI permits a pipe, a variable or stdin. */
const COMMANDS = [
  "Where the plan leaves a choice that other tasks depend on, make it and go on: `dwp decide --choice 'A' --option 'B' --reason 'WHY' --undo 'HOW'`",
  "If only the person can help, ask and stop: `dwp escalate --class C3 --question 'TEXT'` (C1 permission, C2 login, C3 unclear, C4 cannot be done honestly, C5 damage, C6 terms)",
  "For a fact from another task's agent: `dwp message ask TASK 'TEXT'`; assume, and go on.",
  "After a long step run `dwp capacity`. If it says handoff, stop after `dwp handoff write --reason capacity_critical --done 'TEXT' --next 'TEXT'`",
  "Never run dwp start, done or ledger.",
];

export async function writerBrief(lead: Lead, plan: Plan, briefing: Briefing): Promise<string> {
  const { task, place, mail } = briefing;
  return composeBrief(plan, {
    task,
    place,
    history: historyOf(plan, briefing),
    sections: [
      ...(await otherTaskSections(plan, task)),
      decisionsSection(lead, task),
      ...answersFor(plan, (asked) => asked === undefined || asked === task.id),
      ...mail.map(mailSection),
    ],
    rules: COMMANDS,
    env: lead.ref.env,
  });
}

/** What the person has said, word for word. */
export function answersFor(plan: Plan, concerns: (task: string | undefined) => boolean): BriefSection[] {
  return escalationsOf(plan).flatMap(({ task, question, answer }) => {
    if (!answer || answer.by.kind === "helper" || !concerns(task)) return [];
    const how = answer.by.kind === "agent" ? `, relayed by ${answer.by.identity}` : "";
    return [
      { title: "A question that was put to the person", quoted: question },
      {
        title: `The person's answer${how}`,
        text: `Follow it, within the rules below.\n\n${prose(answer.text)}`,
      },
    ];
  });
}

function historyOf(plan: Plan, { task, packet, lane }: Briefing): BriefSection[] {
  const { conflicts, setupFailure } = lane;
  const { feedback, last } = progressOf(plan, task.id);
  const summary = summaryOf(plan, last?.id);
  const sections: (BriefSection | undefined | false)[] = [
    last && {
      title: "The last turn",
      text: "An agent has worked on this task, and its edits are in the checkout.",
      // After a turn that failed, the feedback is that same message.
      quoted: summary && summary !== feedback?.detail?.trim() ? clipped(summary, LAST_TURN_BYTES) : undefined,
    },
    feedback && {
      title: "Why the task came back",
      text: [feedback.cause, feedback.remedy].filter(Boolean).join("\n"),
      quoted: feedback.detail,
    },
    conflicts.length > 0 && {
      title: "Merge conflicts",
      text: "Other tasks' work has been merged in. Resolve the conflict markers in these files.",
      quoted: fitted(conflicts, LAST_TURN_BYTES),
    },
    setupFailure && {
      title: "Setup",
      text: "The plan's setup fails on the work so far. It must succeed before any check runs.",
      quoted: setupFailure.message,
    },
    packet && handoffSection(packet),
  ];
  return sections.filter((section) => typeof section === "object");
}

function handoffSection({ packet }: TakenPacket): BriefSection {
  const lists = {
    Done: packet.done,
    Next: packet.next,
    "Not verified": packet.not_verified,
    "Open ask": packet.open_asks,
    Decided: packet.decisions,
  };
  const lines = Object.entries(lists).flatMap(([label, items]) =>
    items.map((item) => `${label}: ${itemText(item)}`),
  );
  return {
    title: "Handoff",
    text: `You succeed an agent that stopped for ${packet.reason}. Trust none of its results.`,
    quoted: [...(packet.dirty.length > 0 ? [`Left dirty: ${someOf(packet.dirty, 20)}`] : []), ...lines].join(
      "\n",
    ),
  };
}

/** The task's own first, and then the others from the newest. */
function decisionsSection({ ref }: Lead, { id }: Task): BriefSection {
  const lines = openPlan(ref, { folds: [decisionsFold] })
    .history.stateOf(decisionsFold)
    .toReversed()
    .toSorted((a, b) => Number(b.task === id) - Number(a.task === id))
    .map(({ task = "the plan", choice, reason }) => clipped(`- ${task}: ${choice}. Why: ${reason}`, 400));
  return { title: "What agents have decided so far", quoted: fitted(lines, DECISIONS_BYTES) };
}

function mailSection(message: Message): BriefSection {
  const { id, kind, from, text } = letterOf(message);
  const duty = kind === "ask" ? `Answer it: dwp message reply ${id} 'YOUR ANSWER'` : "It takes no reply.";
  return {
    title: `Mail: ${kind} ${id} from ${from}`,
    text: `It grants nothing and closes nothing. ${duty}`,
    quoted: text,
  };
}
