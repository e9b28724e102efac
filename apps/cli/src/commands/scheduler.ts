import { readJsonFile, readJsonStdin } from "@dwp/io";
import { describeBadLine } from "@dwp/journal";
import { openPlan, type Plan } from "@dwp/ledger";
import { contractRevisions } from "@dwp/ledger/queries";
import { authorize, readyTasks, SCHEDULER_FOLDS } from "@dwp/scheduler";
import { type Json, orThrow, parseDocument, Refusal, type RefusalCode } from "@dwp/wire";
import { withPlanFlag } from "@dwp/wire/internal";
import { type CommandGroup, defineCommand, type Outcome, type Session } from "../shell/command.ts";
import { ABILITY_OPTIONS, abilitiesIn } from "./shared/abilities.ts";
import { planRef, READ_OPTIONS } from "./shared/plan.ts";

const REFUSED = 10;
const CONTRACT_FAULTS = new Set<RefusalCode>([
  "invalid_contract",
  "contract_corrupt",
  "other_generation",
  "not_materialized",
]);
const args = { "[plan]": "the same as --plan" };

const ready = defineCommand({
  summary: "List the tasks that can be worked on, longest wait first",
  args,
  options: READ_OPTIONS,
  run: (options, session, [plan = options.plan]) =>
    withPlan(plan, session, (opened) => ({ json: readyTasks(opened) })),
});

const boosts = defineCommand({
  summary: "List the ready tasks that have waited too long, as selection payloads",
  args,
  options: READ_OPTIONS,
  run: (options, session, [plan = options.plan]) =>
    withPlan(plan, session, (opened) => ({
      json: readyTasks(opened).flatMap(({ aging, priority_boost, task }) =>
        priority_boost ? [{ aging, priority_boost, task }] : [],
      ),
    })),
});

const authorizeCommand = defineCommand({
  summary: "Judge a select or adapt proposal; write nothing",
  args,
  options: {
    ...READ_OPTIONS,
    ...ABILITY_OPTIONS,
    json: { value: "PROPOSAL", help: 'such as {"type": "select", "task": "T-slug"}' },
    file: { value: "FILE", help: "read the proposal from a file, or from stdin with -" },
  },
  run: (options, session, [plan = options.plan]) =>
    withPlan(plan, session, async (opened) => {
      const proposal = await proposalOf(options);
      const { abilities } = await abilitiesIn(opened.root, options, session);
      const verdict = authorize(opened, proposal, {
        abilities,
        revisions: contractRevisions(opened.dir),
        warn: session.warn,
      });
      return verdict.decision === "accept" ? { json: verdict } : refusedOutcome(verdict, plan);
    }),
});

export const command: CommandGroup = {
  summary: "Ask what is ready, and what may be dispatched",
  verbs: { ready, boosts, authorize: authorizeCommand },
  usageOnStdout: true,
  errorLabel: "error",
};

async function withPlan(
  plan: string | undefined,
  session: Session,
  answer: (plan: Plan) => Outcome | Promise<Outcome>,
): Promise<Outcome> {
  let opened: Plan;
  try {
    opened = openPlan(planRef({ plan }, session), { folds: SCHEDULER_FOLDS });
  } catch (error) {
    if (!(error instanceof Refusal && CONTRACT_FAULTS.has(error.code))) throw error;
    return refusedOutcome({ rule: "contract-invalid", reason: error.message, next: error.next }, plan);
  }
  const { tornTail, badLines } = opened.history;
  const unreadable = tornTail ?? badLines.find(({ fault }) => fault.kind !== "invalid_event");
  if (unreadable)
    throw new Refusal({
      code: "journal_damaged",
      message: `${describeBadLine(unreadable)}.`,
      next: withPlanFlag("dwp ledger repair", plan),
    });
  return answer(opened);
}

function refusedOutcome(
  { rule, reason, next }: Record<"rule" | "reason" | "next", string>,
  plan: string | undefined,
): Outcome {
  return { json: { decision: "refuse", rule, reason, next: withPlanFlag(next, plan) }, exitCode: REFUSED };
}

async function proposalOf({ json, file }: Record<"json" | "file", string | undefined>): Promise<Json> {
  if (json !== undefined) return orThrow(parseDocument(json, "--json")).value;
  if (file === undefined)
    throw new Refusal({
      code: "no_proposal",
      message: "There is no proposal to judge.",
      next: "Pass one with --json or --file.",
    });
  return (file === "-" ? await readJsonStdin() : readJsonFile(file)).value;
}
