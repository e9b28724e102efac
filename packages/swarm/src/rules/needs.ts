/* The questions with which a lead parks, in the words that the person reads. */
import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import { closuresOf, type Plan } from "@dwp/ledger";
import { attemptOf, type Circumstance, invariantStandings, isTaskDone } from "@dwp/ledger/queries";
import { AMEND_HINT, signoffCommand } from "@dwp/ledger/rules";
import type { EscalationClass } from "@dwp/mail";
import type { Question } from "@dwp/mail/internal";
import type { NoAccount } from "@dwp/pool";
import { isRefusal, type Refusal, type RefusalCode } from "@dwp/wire";

const HOLDS: Partial<Record<RefusalCode, readonly [EscalationClass, Circumstance]>> = {
  envelope_exceeded: ["C1", "budget"],
  resource_hold: ["C1", "budget"],
  setup_failed: ["C5", "checkout"],
  git_failed: ["C5", "checkout"],
  git_killed: ["C5", "checkout"],
};

const DAMAGE = ["not_a_repository", "invalid_packet", "secret_found"] as const;

/** A refusal that is no fault of the task's, and that no agent can fix. The next run looks at it afresh. */
export function needOfRefusal(refusal: Refusal): Question | undefined {
  const hold = HOLDS[refusal.code];
  return hold && circumstance(...hold, refusal);
}

/** An agent can leave its packet in a state that only a person can sort out. Other tasks go on. */
export function isDamage(error: unknown): error is Refusal {
  return isRefusal(error, ...DAMAGE);
}

export function needOfDamage(task: string, error: Refusal): Question {
  return {
    task,
    class: "C5",
    question: `${redactSecrets(error.message)}\nFix that, and answer: the task then goes on.`,
  };
}

export function needOfAccounts(shortage: NoAccount): Question {
  return shortage.code === "pool_spent"
    ? circumstance("C7", "capacity", shortage)
    : circumstance("C2", "accounts", shortage);
}

export function needsOfContract(plan: Plan): Question[] {
  return plan.contract.tasks
    .filter((task) => task.gate_intent.length === 0 && !isTaskDone(plan, task))
    .map(({ id }) =>
      circumstance("C4", "contract", {
        message: `${id} has no check, so nothing can show that it is done.`,
        next: `To give it one, ${AMEND_HINT}.`,
      }),
    );
}

/** What only a person can say of a task's work, which lies on `branch`. */
export function judgementsDue(plan: Plan, task: Task, branch: string): Question[] {
  const ask = (topic: string, question: string): Question => ({
    task: task.id,
    class: "C1",
    topic,
    question,
  });
  const signoffs = closuresOf(plan, task)
    .filter(({ satisfied, needs }) => !satisfied && (needs === "signoff" || needs === "authority"))
    .map(({ criterion }) =>
      ask(
        criterion,
        `${criterion} needs a sign-off: ${plan.index.criteria.get(criterion)?.statement}\nThe work is on ${branch}. ${signoffCommand(criterion)}\nOr run dwp answer at a terminal, which shows the diff and needs no file. Or answer with what must change.`,
      ),
    );
  const invariants = invariantStandings(plan, attemptOf(plan, task.id)?.startSeq ?? Infinity)
    .filter(({ check, state }) => check === undefined && state !== "pass")
    .map(({ id, statement }) =>
      ask(
        id,
        `Does ${id} hold? ${statement}\nThe work is on ${branch}. Answer "yes", or with what must change.`,
      ),
    );
  return [...signoffs, ...invariants];
}

export function circumstance(
  name: EscalationClass,
  topic: Circumstance,
  { message, next }: Pick<Refusal, "message" | "next">,
): Question {
  return { class: name, topic, question: redactSecrets(`${message}\n${next}`) };
}
