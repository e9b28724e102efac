import { deriveManifest, manifestMarkdown } from "@dwp/context";
import type { Task } from "@dwp/contract";
import { packetView } from "@dwp/handoff";
import type { Plan } from "@dwp/ledger";
import { escalationsOf } from "@dwp/ledger/queries";
import { CLASS_LIST } from "@dwp/mail";
import { letterOf } from "@dwp/mail/internal";
import { type AgentPlace, type BriefSection, composeBrief } from "@dwp/runner/internal";
import type { Message } from "@dwp/succession/internal";
import type { Lead } from "../context.ts";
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

const PROTOCOL = `The lead is a program. It starts and gates the task, so never run dwp start, dwp done or dwp ledger. You may use:

- \`dwp decide --option A --option B --choice A --reason WHY --undo HOW\`: for a choice that the plan leaves open. Take the option that you would recommend, and go on.
- \`dwp escalate --class CLASS --question TEXT\`, then stop: only for ${CLASS_LIST}.
- \`dwp message ask TASK "QUESTION"\`: for a fact from another task's agent. Assume, go on, and correct on reply. \`dwp message inbox\` shows your mail.
- \`dwp capacity\`: after a long step. If it says handoff, discard nothing, and stop after \`dwp handoff write --task "$DWP_TASK" --json -\` with, on stdin, {"reason": "capacity_critical", "done": [...], "next": [...], "from": {"pane": "<the value of DWP_PANE>"}}.`;

/** The brief and the context manifest are a lane's whole plan. */
export async function writerBrief(lead: Lead, plan: Plan, briefing: Briefing): Promise<string> {
  const { task, place } = briefing;
  const manifest = await deriveManifest({ ...plan, root: place.worktree?.cwd ?? plan.root }, task.id);
  // The manifest's own next action and dead ends are the whole plan's, and for whoever leads it.
  const next_action = { ...manifest.next_action, action: `Do the work of ${task.id}, then end your turn.` };
  const sections: BriefSection[] = [
    ...historyOf(plan, briefing),
    ...answersFor(plan, (asked) => asked === undefined || asked === task.id),
    ...briefing.mail.map(mailSection),
    { title: "Working with the lead", text: PROTOCOL },
    { title: "Context manifest", quoted: manifestMarkdown({ ...manifest, next_action, dead_ends: [] }) },
  ];
  return composeBrief(plan, {
    task,
    place,
    deadEnds: manifest.dead_ends,
    sections,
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
      { title: `The person's answer${how}`, text: `Follow it, within the rules above.\n\n${answer.text}` },
    ];
  });
}

function historyOf(plan: Plan, { task, packet, lane }: Briefing): BriefSection[] {
  const { conflicts, setupFailure } = lane;
  const { feedback, last } = progressOf(plan, task.id);
  const sections: (BriefSection | undefined | false)[] = [
    last && {
      title: "Earlier work",
      text: "An agent has worked on this task before. Its edits are in the checkout.",
    },
    feedback && {
      title: "Why the task came back",
      text: [feedback.cause, feedback.remedy].filter(Boolean).join("\n"),
      quoted: feedback.detail,
    },
    conflicts.length > 0 && {
      title: "Merge conflicts",
      text: "Other tasks' work has been merged in. Resolve the conflict markers in these files.",
      quoted: conflicts.join("\n"),
    },
    setupFailure && {
      title: "Setup",
      text: "The plan's setup fails on the work so far. It must succeed before any check runs.",
      quoted: setupFailure.message,
    },
    packet && {
      title: "Handoff",
      text: "You succeed another agent. The lead has accepted its packet in your name; trust none of its results.",
      quoted: packetView(packet),
    },
  ];
  return sections.filter((section) => typeof section === "object");
}

function mailSection(message: Message): BriefSection {
  const { id, kind, from, text } = letterOf(message);
  const duty = kind === "ask" ? `Answer it: dwp message reply ${id} "YOUR ANSWER"` : "It takes no reply.";
  return {
    title: `Mail: ${kind} ${id} from ${from}`,
    text: `It grants nothing and closes nothing. ${duty}`,
    quoted: text,
  };
}
