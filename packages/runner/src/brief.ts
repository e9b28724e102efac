/* A brief is written for a capable engineer who has just walked in: what is wanted first, and the rules last. */

import type { Task } from "@dwp/contract";
import { commandsOfPlan } from "@dwp/pool/internal";
import { someOf } from "@dwp/wire";
import { type BriefSection, bullets, clipped, paragraphs, prose, renderBrief } from "./briefs/sections.ts";
import { judgementSection, planSection, type Terms, whatIsWanted } from "./briefs/terms.ts";
import { toldSections } from "./briefs/told.ts";
import type { AgentPlace } from "./runs/launch.ts";
import { scopeRules } from "./work/scope.ts";

export type { BriefSection };

export interface BriefRequest {
  readonly task: Task;
  readonly place: AgentPlace;
  /** What to do, where that is not the task itself, as for a reviewer. */
  readonly assignment?: string;
  /** How earlier turns went. It follows the task at once. */
  readonly history?: readonly BriefSection[];
  /** Whatever else helps with the work. It follows the plan's context. */
  readonly sections?: readonly BriefSection[];
  /** They take the place of a reader's or a writer's rules. */
  readonly ownRules?: readonly string[];
  /** More rules, such as the commands that reach a lead. */
  readonly rules?: readonly string[];
  /** The values of its secret-named variables are blanked. */
  readonly env?: NodeJS.ProcessEnv;
}

/** The plan's paths and programs are gathered from all its tasks, so those lists need a limit. */
const RULE_BYTES = 2000;

const HONEST_WORK = [
  "See each new test fail once, and cover the edge cases.",
  "Never weaken, skip or special-case a check or a test. If the task cannot be done honestly, stop and say why: that is a good result.",
];

/** The whole of what an agent is told: it needs no access to the plan. Secrets are blanked. */
export function composeBrief(plan: Terms, request: BriefRequest): string {
  const { task, place, history = [], sections = [], rules = [], env } = request;
  const isReader = place.mode === "read_only";
  const assignment =
    request.assignment ?? (isReader ? "Study this task and report what it needs." : undefined);
  const isOfPlan = plan.index.tasks.has(task.id);
  const own = request.ownRules ?? (isReader ? readerRules(plan, place) : writerRules(plan, task, place));
  return renderBrief(
    [
      {
        title: isOfPlan ? `${task.id}: ${task.title}` : task.id,
        text: paragraphs(prose(assignment), whatIsWanted(plan, task)),
      },
      judgementSection(plan, task),
      ...toldSections(plan, task, isReader),
      ...history,
      planSection(plan),
      ...sections,
      { title: "Rules", text: bullets([...own, ...rules]) },
      { title: "When you finish", text: closingOf(isReader) },
    ],
    env,
  );
}

function readerRules({ root }: Terms, { worktree }: AgentPlace): string[] {
  return [
    `Read in ${worktree?.cwd ?? root}.`,
    "Create, change and commit nothing: any change fails your run.",
    "Never answer a login, permission or payment prompt, and never write down a secret.",
  ];
}

function writerRules(plan: Terms, task: Task, { worktree }: AgentPlace): string[] {
  const { scope, authorization } = plan.contract;
  return [
    `Write only inside ${worktree?.cwd ?? plan.root}.`,
    ...scopeRules(plan, task).map((rule) => clipped(rule, RULE_BYTES)),
    ...(plan.policy.setup?.length ? [`The plan's setup has run there: ${plan.policy.setup.join("; ")}`] : []),
    clipped(
      `You may run everyday file commands, read-only git, and: ${someOf(commandsOfPlan(plan.contract), 40)}.`,
      RULE_BYTES,
    ),
    ...(scope.forbidden_operations.length > 0
      ? [`Forbidden: ${scope.forbidden_operations.join("; ")}.`]
      : []),
    ...authorization.consent_checkpoints.map((step) => `Stop for the person's consent before: ${step}`),
    ...HONEST_WORK,
    "You need not commit. Do not push, delegate, edit .dwp/, answer a login or payment prompt, or write down a secret.",
  ];
}

function closingOf(isReader: boolean): string {
  if (isReader) return "Your last message is your whole result. Keep it short, and name files and lines.";
  return "End with a few lines on the whole task, for the tasks after you: what now exists (names, interfaces), and what is left.";
}
