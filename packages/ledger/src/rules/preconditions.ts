import { type Capability, commandName, isGranted, isRunnable, type Task } from "@dwp/contract";
import { Refusal, someOf } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import type { Approval, Attempt } from "../records/types.ts";

export const AMEND_HINT = "amend the plan (`dwp approve` after editing its YAML, or `dwp ledger amend`)";

/** A criterion of a task that is under way, with the check that the contract declares for it. */
export interface Intent {
  readonly task: Task;
  readonly attempt: Attempt;
  readonly criterion: string;
  readonly check: string;
}

/** `slug` and `T-slug` name the same task. */
export function findTask(plan: Plan, name: string): Task | Refusal {
  const { tasks } = plan.index;
  return (
    tasks.get(name) ??
    tasks.get(`T-${name}`) ??
    new Refusal({
      code: "unknown_task",
      message: `Task '${name}' is not in the contract. Its tasks are ${someOf([...tasks.keys()])}.`,
      next: "dwp status",
    })
  );
}

/** Only the newest approval counts, so deleting a revision's file does not bring back the one before. */
export function liveApproval({ records, contractId }: Plan): Approval | undefined {
  const approval = records.approvals.at(-1);
  return approval?.contractId === contractId ? approval : undefined;
}

export function approvalRefusal(plan: Plan, kind: "error" | "denied"): Refusal | undefined {
  if (liveApproval(plan)) return undefined;
  return new Refusal({
    kind,
    code: "not_approved",
    message: `no approval event cites the live contract_id ${plan.contractId.slice(0, 12)}`,
    next: approvalStep(plan),
  });
}

/** The newest amendment brought in the live revision, but the line that approved it is gone. */
export function hasLostApproval(plan: Plan): boolean {
  return !liveApproval(plan) && plan.records.amendments.at(-1)?.announces === plan.contractId;
}

function approvalStep(plan: Plan): string {
  if (hasLostApproval(plan))
    return `Have a person approve it again: \`dwp approve\`, or \`dwp ledger amend\` with contracts/contract.r${plan.contract.revision}.json as the draft.`;
  return plan.records.approvals.length === 0
    ? "Have a person approve it: `dwp approve`, or `dwp ledger materialize`."
    : `The contract was changed by hand. Put it back as it was approved, then ${AMEND_HINT}.`;
}

export function grantRefusal(plan: Plan, capability: Capability): Refusal | undefined {
  if (isGranted(plan.contract, capability)) return undefined;
  return new Refusal({
    code: "not_granted",
    message: `The contract does not grant ${capability}.`,
    next: `To grant it, ${AMEND_HINT}.`,
  });
}

export function findIntent(
  plan: Plan,
  taskName: string,
  criterionName: string | undefined,
): Intent | Refusal {
  const task = findTask(plan, taskName);
  if (task instanceof Refusal) return task;
  const listed = task.gate_intent.map(({ criterion }) => criterion);
  const criterion =
    listed.find((id) => id === criterionName) ?? listed.find((id) => id === `AC-${criterionName}`);
  if (criterion === undefined) {
    const fault =
      criterionName === undefined ? "No criterion was given" : `Criterion '${criterionName}' is not declared`;
    return new Refusal({
      code: "unknown_criterion",
      message: `${fault} for ${task.id}, whose gate_intent lists ${someOf(listed) || "nothing"}.`,
      next: listed.length > 0 ? `Pass --criterion ${listed[0]}.` : `To give the task a check, ${AMEND_HINT}.`,
    });
  }
  const attempt = plan.records.attempts.get(task.id);
  if (!attempt) return notStarted(task);
  return { task, attempt, criterion, check: declaredCheck(task, criterion) as string };
}

/** A task may list one criterion twice. Only one run can be its newest, so all of its checks run as one. */
export function declaredCheck(task: Task, criterionId: string): string | undefined {
  const checks = [
    ...new Set(
      task.gate_intent.filter(({ criterion }) => criterion === criterionId).map(({ check }) => check),
    ),
  ];
  return checks.length > 1 ? checks.map((check) => `(${check})`).join(" && ") : checks[0];
}

export function notStarted(task: Task): Refusal {
  return new Refusal({
    code: "not_started",
    message: `${task.id} has not started, and evidence counts only after its task_start.`,
    next: `dwp start ${task.id}`,
  });
}

/** Why dwp may not run this intent's check, if it may not. */
export function executionRefusal(
  plan: Plan,
  { task, criterion }: Pick<Intent, "task" | "criterion">,
): Refusal | undefined {
  if (!isRunnable(plan.index.criteria.get(criterion))) {
    return new Refusal({
      code: "not_runnable",
      message: `${criterion} does not accept observed evidence, so it has no check to run.`,
      next: signoffCommand(criterion),
    });
  }
  const allowed = plan.contract.scope.allowed_command_classes;
  const outside = task.gate_intent.find(
    (intent) => intent.criterion === criterion && !allowed.includes(commandName(intent.check)),
  );
  if (outside) {
    return new Refusal({
      code: "command_not_allowed",
      message: `The command '${commandName(outside.check)}' is outside the contract's command classes: ${someOf(allowed)}.`,
      next: `To allow it, ${AMEND_HINT}.`,
    });
  }
  return checksRefusal(plan);
}

/** Why dwp may run no check at all in this plan, if it may not. */
export function checksRefusal(plan: Plan): Refusal | undefined {
  return approvalRefusal(plan, "error") ?? grantRefusal(plan, "gate_command_exec");
}

export function gateCommand(taskId: string, criterion: string): string {
  return `dwp ledger gate --task ${taskId} --criterion ${criterion}`;
}

export function signoffCommand(criterion: string): string {
  return `A person signs it off: dwp ledger signoff --criterion ${criterion} --authority NAME --evidence-path FILE`;
}
