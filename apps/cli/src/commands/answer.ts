import { type Escalation, openPlan, type Plan } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { isDelegate } from "@dwp/ledger/rules";
import { answer, findEscalation, matchingEscalations } from "@dwp/mail";
import {
  admitEscalations,
  emptyConsentRefusal,
  type OpenItem,
  openItems,
  scopeReminder,
} from "@dwp/mail/internal";
import { orThrow, Refusal } from "@dwp/wire";
import { defineCommand, type Outcome, type Session } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "./shared/plan.ts";
import { allowPaths } from "./steer/allow.ts";
import { sequelOf } from "./steer/sequel.ts";
import { confirmSpeaker, howSaid, presentSpeaker, speakerOf } from "./steer/speaker.ts";

interface Reply {
  readonly task?: string;
  readonly text?: string;
}

export const command = defineCommand({
  summary: "Answer a question, or go through the open ones",
  args: {
    "[task]": "the task that waits, as with --task",
    "[text]": "your answer in quotes, kept word for word; leave it out to list what is open",
  },
  options: {
    task: { value: "TASK", help: "the task that waits; default: the only open escalation" },
    seq: { value: "SEQ", number: "integer", help: "the escalation, where a task has several" },
    text: { value: "TEXT", help: "your answer, as a flag" },
    allow: {
      value: "PATH",
      repeatable: true,
      help: "amend the plan, so that the task may also change this file, folder or glob",
    },
    by: { value: "NAME", help: "the person who answers; default: git's user.name" },
    "relayed-by": { value: "AGENT", help: "the agent that passes the person's words on" },
    ...WRITE_OPTIONS,
  },
  async run(options, session, words) {
    const ref = planRef(options, session);
    await admitEscalations(ref);
    const plan = openPlan(ref);
    const forPlan = (step: string): string => stepForPlan(step, ref.dir, session);
    const { task, text } = readWords(plan, options, words);
    const choice = { task, seq: options.seq };
    if (options.allow.length > 0) {
      const wanted = task ?? orThrow(findEscalation(plan, choice)).task;
      return allowPaths(ref, { task: wanted, paths: options.allow, text, ...speakerOf(options) }, session);
    }
    if (text === undefined) {
      const open = orThrow(matchingEscalations(plan, choice));
      const items = hasPersonPresent(options, session) ? chosenItems(plan, choice) : [];
      if (items.length === 0) return listing(open, forPlan);
      const { walk } = await import("./steer/walk.ts");
      return walk({ ref, speaker: await presentSpeaker(ref, options, session), session }, items);
    }

    const asked = orThrow(findEscalation(plan, choice));
    orThrow(emptyConsentRefusal(plan, asked, text));
    const speaker = await confirmSpeaker(
      `${describe(asked)}\nRecord your answer?`,
      ref,
      speakerOf(options),
      session,
    );
    const { confirmed, relayedBy } = speaker;
    const { seq } = await answer(ref, { ...speaker, seq: asked.seq, text });
    const lines = [
      `Answered ${asked.class} for ${asked.task ?? "the plan"}, at seq ${seq}${howSaid(speaker)}.`,
      ...scopeReminder(plan, asked).map(forPlan),
      `Next: ${(await sequelOf(ref, asked.task, session)).next}`,
    ];
    return {
      text: lines.join("\n"),
      json: {
        seq,
        escalation: asked.seq,
        task: asked.task ?? null,
        text,
        confirmed,
        relayed_by: relayedBy ?? null,
      },
    };
  },
});

function hasPersonPresent(options: { "relayed-by"?: string }, { env, format }: Session): boolean {
  const isTerminal = process.stdin.isTTY && process.stdout.isTTY && format === "text";
  return isTerminal && options["relayed-by"] === undefined && !isDelegate(env);
}

function chosenItems(plan: Plan, { task: name, seq }: { task?: string; seq?: number }): OpenItem[] {
  const task = name === undefined ? undefined : orThrow(findTask(plan, name)).id;
  return openItems(plan).filter(
    (item) => (task === undefined || item.task === task) && (seq === undefined || item.asked?.seq === seq),
  );
}

/** `dwp answer T-a` asks what T-a waits for: it must not become the answer "T-a". */
function readWords(
  plan: Plan,
  flags: Reply & { seq?: number; allow: readonly string[] },
  [first, second]: readonly string[],
): Reply {
  if (first === undefined) return flags;
  const isChosen = flags.task !== undefined || flags.seq !== undefined;
  if (flags.allow.length > 0 && !isChosen) return { task: first, text: second ?? flags.text };
  const isTask =
    second !== undefined || flags.text !== undefined || (!isChosen && plan.index.tasks.has(first));
  if (!isTask) return { task: flags.task, text: first };
  const isDoubled = flags.task !== undefined || (second !== undefined && flags.text !== undefined);
  if (!isDoubled && !(findTask(plan, first) instanceof Refusal))
    return { task: first, text: second ?? flags.text };
  throw usageError(
    `An answer is one argument, and '${first}' stands before it.`,
    'Put it in quotes: dwp answer [TASK] "YOUR ANSWER"',
  );
}

function listing(open: readonly Escalation[], forPlan: (step: string) => string): Outcome {
  const next = forPlan(`Next: dwp answer --seq ${open[0]?.seq} "YOUR ANSWER"`);
  return {
    text: open.length === 0 ? "No escalation is open." : [...open.map(describe), next].join("\n"),
    json: { open: open.map((one) => ({ ...one, task: one.task ?? null })) },
  };
}

function describe({ seq, task, class: name, question }: Escalation): string {
  return `seq ${seq}, ${name} for ${task ?? "the plan"}: ${question}`;
}
