import { folderOfCheck } from "@dwp/contract/internal";
import type { Confinement, Shell } from "@dwp/io/process";
import { Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { type Comparison, measureKey } from "../check/comparison.ts";
import type { Plan, PlanRef } from "../plans/open.ts";
import { confinementOf } from "../rules/confinement.ts";
import type { Intent } from "../rules/preconditions.ts";
import { hasBeenSeenToFail } from "../rules/task-state.ts";
import { envOf } from "../write/access.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;

export interface CheckSettings {
  readonly command: string;
  readonly shell: Shell | undefined;
  readonly confinement: Confinement | undefined;
  readonly folder: string | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly variables?: Readonly<Record<string, string>>;
  readonly timeoutSeconds: number;
  readonly silent: boolean;
  readonly quiet?: boolean;
  readonly expect: string | undefined;
  readonly compare?: Comparison;
  readonly report?: string | undefined;
}

/** How a declared check runs, wherever it runs. A caller's timeout may shorten the policy's, never lengthen it. */
export function checkSettings(
  ref: PlanRef,
  plan: Plan,
  intent: Pick<Intent, "criterion" | "check">,
  timeoutSeconds?: number,
): CheckSettings {
  const policy = plan.policy.checks?.[intent.criterion] ?? {};
  if (timeoutSeconds === 0)
    throw new Refusal({
      code: "invalid_timeout",
      message: "A timeout must be above 0.",
      next: "Pass --timeout in seconds, or leave it out.",
    });
  return {
    command: anchored(ref, plan, intent),
    shell: plan.policy.shell,
    confinement: confinementOf(plan),
    folder: folderOfCheck(plan.policy, intent.criterion),
    env: checkEnv(ref, plan),
    variables: ref.origin ? variablesInWorkspace(policy.env) : policy.env,
    timeoutSeconds: Math.min(
      timeoutSeconds ?? policy.timeout ?? DEFAULT_TIMEOUT_SECONDS,
      policy.timeout ?? Infinity,
    ),
    silent: policy.silent === true || hasBeenSeenToFail(plan, intent.criterion, intent.check),
    quiet: plan.policy.quiet,
    expect: policy.expect,
    compare: policy.compare && { ...policy.compare, start: startValueOf(plan, intent) },
    report: policy.report,
  };
}

function startValueOf(
  { records, policy }: Plan,
  { criterion, check }: Pick<Intent, "criterion" | "check">,
): number | undefined {
  const known = records.checks.startValues.get(measureKey(policy, criterion, check));
  return known && known.commit === records.base ? Number(known.value) : undefined;
}

/** An invariant's check mostly looks for something that must not be there, so silence is its usual pass. */
export function invariantSettings(ref: PlanRef, plan: Plan, command: string): CheckSettings {
  return {
    command,
    shell: plan.policy.shell,
    confinement: confinementOf(plan),
    folder: plan.policy.cwd,
    env: checkEnv(ref, plan),
    timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
    silent: true,
    expect: undefined,
  };
}

/** A child plan's check begins by entering its repository, which lies beside the person's checkout and not beside a workspace. */
function anchored(
  { origin }: PlanRef,
  { index, policy }: Plan,
  { criterion, check }: Pick<Intent, "criterion" | "check">,
): string {
  const repo = policy.tasks?.[index.owners.get(criterion)?.[0]?.id ?? ""]?.child?.repo;
  const isEntering = repo !== undefined && check.startsWith(`cd ${shellWord(repo)} && `);
  return origin && isEntering ? `cd ${shellWord(origin)} && ${check}` : check;
}

/** A workspace has a Cargo build folder of its own. One that lies outside it would be the person's too. */
export function variablesInWorkspace(variables: CheckSettings["variables"]): CheckSettings["variables"] {
  const isShared = ([name, value]: [string, string]): boolean =>
    /^CARGO_(BUILD_)?TARGET_DIR$/.test(name) && /^([/~]|\.\.|\$)/.test(value);
  return variables && Object.fromEntries(Object.entries(variables).filter((entry) => !isShared(entry)));
}

/** `DWP_BASE` lets a check compare with the commit at which the plan's work began. */
function checkEnv(ref: PlanRef, { records }: Plan): NodeJS.ProcessEnv {
  return { ...envOf(ref), DWP_BASE: records.base };
}

/** A result belongs to the attempt and the contract under which its check began. */
export function assertStillCurrent(began: Plan, now: Plan, taskId: string): void {
  const startOf = ({ records }: Plan): number | undefined => records.attempts.get(taskId)?.startSeq;
  const wasAmended = began.contractId !== now.contractId;
  const wasHandedOff =
    began.records.attempts.get(taskId)?.handoffSeq !== now.records.attempts.get(taskId)?.handoffSeq;
  if (!wasAmended && !wasHandedOff && startOf(began) === startOf(now)) return;
  throw new Refusal({
    code: "run_superseded",
    message: `${wasAmended ? "The plan was amended" : `${taskId} was restarted or handed off`} while the check ran, so that run does not count.`,
    next: "Run it again.",
  });
}

export function interrupted(): Refusal {
  return new Refusal({
    code: "interrupted",
    message: "The check was interrupted, and nothing was recorded.",
    next: "Run it again.",
  });
}
