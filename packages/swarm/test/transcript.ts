import { allAbilities } from "@dwp/abilities";
import { approvedPlan, type PlanSketch } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { readPlan } from "../src/context.ts";
import { writeToJournal } from "../src/effects/journal.ts";
import { react } from "../src/rules/react.ts";

const JOURNAL_EFFECTS = ["record", "start", "send_back", "ask", "withdraw", "park"];
export const TIP = "a".repeat(40);

/** One line for an effect, in the words that the person or an agent would read. */
function lineOf(effect) {
  const detail = {
    record: () =>
      effect.event.statement.replace(/^dwp\/1 (\S+) (.*)/, (_, kind, facts) =>
        [kind, JSON.parse(facts).ending].join(" "),
      ),
    say: () => effect.event.text,
    send_back: () => effect.setback.cause,
    ask: () => `${effect.question.class} ${effect.question.question.split("\n")[0]}`,
    park: () => effect.needs.map((need) => `${need.class} ${need.question.split("\n")[0]}`).join(),
    start: () => `${effect.task}${effect.restart ? " again" : ""}`,
  }[effect.kind]?.();
  return [effect.kind, detail?.trim()].filter(Boolean).join(": ");
}

const atOnce = (effect) => (effect.kind === "enqueue" ? (effect.entry.atHead ?? []) : effect);

/** A plan in a plain folder: the rules need no repository, no agent and no workspace. */
export async function transcript(sketch: PlanSketch = {}) {
  const { ref, events } = await approvedPlan(sketch, new Sandbox());
  const env = { PAY_API_KEY: "9f8e7d6c5b4a3928" };
  const writer = { ref: { ...ref, env }, abilities: { abilities: allAbilities({}) }, say: () => {} };
  const perform = async (effects) => {
    for (const effect of effects)
      if (JOURNAL_EFFECTS.includes(effect.kind)) await writeToJournal(writer, effect);
    return effects.map(lineOf);
  };
  return {
    ref,
    events,
    perform,
    plan: () => readPlan(ref),
    task: (id = "T-a") => readPlan(ref).index.tasks.get(id),
    /** Tells the rules what happened, keeps the journal as they say, and gives their effects. The queue is empty. */
    after: (happening, tip = TIP) =>
      perform(react({ plan: readPlan(ref), tip, env, queue: [] }, happening).flatMap(atOnce)),
  };
}

export const captured = (more = {}) => ({
  commit: "c1",
  withheld: [],
  setAside: [],
  hidden: [],
  hiddenSource: [],
  ...more,
});

export function turnEnd(status, { mode = "worktree", reason = undefined, ...more } = {}) {
  const run = { id: "T-a.1", task: "T-a", account: "ada", mode, cwd: "/lane" };
  const collected = { run, reason, outcome: { status, reason, text: "Last words." } };
  return { kind: "turn_ended", collected, captured: captured(), hasUnreadMail: false, ...more };
}
