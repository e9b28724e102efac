/* What a planner is told. Each turn is a new agent, so a second one gets all of it again, with the mistakes. */
import type { ProjectCommands } from "@dwp/authoring/internal";
import type { BriefSection } from "@dwp/runner/internal";
import { bullets, paragraphs, prose, renderBrief } from "@dwp/runner/internal/briefs";
import { someOf } from "@dwp/wire";
import type { CurrentPlan } from "./current.ts";
import { PLANNING_GUIDE } from "./guide.ts";

/** Notes, a ticket or another tool's plan. */
export interface Material {
  readonly name: string;
  readonly text: string;
}

export interface Situation {
  readonly commands: ProjectCommands;
  readonly current: CurrentPlan | undefined;
  /** The person named the plan, so only an edit will do. */
  readonly mustEdit: boolean;
}

export interface Rejection {
  /** The plan as it was judged, or the whole reply if that held none. */
  readonly text: string;
  readonly mistakes: string;
}

export interface Assignment extends Situation {
  readonly goal: string;
  readonly material: readonly Material[];
  readonly checkout: string;
  /** Where the person stands, from the repository's root. Empty at the root. */
  readonly folder: string;
  readonly rejection: Rejection | undefined;
}

export function plannerBrief(assignment: Assignment, env: NodeJS.ProcessEnv): string {
  const { goal, material, checkout, folder, rejection } = assignment;
  const rules = [
    `Read in ${checkout}.`,
    "Create and change nothing, and run none of the plan's commands.",
    "Nobody can answer you now: put what you would ask under `questions`.",
    "Never answer a login, permission or payment prompt.",
  ];
  return renderBrief(
    [
      {
        title: "Write a plan",
        text: paragraphs(
          "The person wants this, in their own words:",
          prose(goal),
          folder && `They said it in the folder ${folder}.`,
        ),
      },
      ...material.map(({ name, text }) => ({
        title: `Material from the person: ${name}`,
        text: "Plan from it. The tasks' agents will not see it, so carry over what they need.",
        quoted: text,
      })),
      ...situationSections(assignment),
      { title: "Rules", text: bullets(rules) },
      { title: "Your last reply", text: rejection && "dwp could not use it.", quoted: rejection?.text },
      {
        title: "Its mistakes",
        text: rejection && "Fix them all, and keep the rest.",
        quoted: rejection?.mistakes,
      },
      { title: "When you finish", text: "End with the whole plan in one fenced `yaml` block." },
    ],
    env,
  );
}

/** The same, for an agent that is already talking with the person. */
export function planningNotes(situation: Situation, env: NodeJS.ProcessEnv): string {
  return renderBrief([{ title: "Write a plan" }, ...situationSections(situation)], env);
}

function situationSections({ commands, current, mustEdit }: Situation): BriefSection[] {
  const found = (["setup", "test", "lint", "types"] as const).flatMap((kind) =>
    commands[kind].map(({ command }) => `${kind}: ${command}`),
  );
  return [
    ...(current ? [currentSection(current, mustEdit)] : []),
    { title: "How to plan", text: PLANNING_GUIDE },
    { title: "Commands that this repository's files suggest", quoted: found.join("\n") },
  ];
}

function currentSection({ text, doneTasks }: CurrentPlan, mustEdit: boolean): BriefSection {
  const edit =
    "give this whole file with your edit. Keep its `name`, its comments, and word for word whatever the request does not concern.";
  return {
    title: "The current plan",
    text: paragraphs(
      mustEdit
        ? `The request is about this plan, so ${edit}`
        : `If the request adds to this plan or changes it, ${edit} If it is other work, write a new plan under another \`name\`.`,
      doneTasks.length > 0 &&
        `These tasks are done, and a changed check would reopen them: ${someOf(doneTasks, 50)}.`,
    ),
    quoted: text,
  };
}
