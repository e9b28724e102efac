import {
  CAPABILITIES,
  type Contract,
  type Criterion,
  generationOf,
  indexContract,
  isGranted,
  isPolicyDependency,
  isRunnable,
  type Limit,
  policyOf,
  type Task,
} from "@dwp/contract";
import { nameOf, shortId } from "../file/names.ts";
import { seenFromCwd } from "../file/paths.ts";
import { AMOUNT } from "../file/quantities.ts";
import {
  type CheckEntry,
  type ControlEntry,
  type CriterionEntry,
  fitsV1,
  type LimitEntry,
  PLAN_FILE,
  type PlanFile,
  type TaskEntry,
} from "../file/schema.ts";
import { PLAN_FILE_V1 } from "../file/schema-v1.ts";
import { isSame, withoutEmpty } from "../values.ts";
import { criterionOfCheck, defaultCheckId } from "./checks.ts";
import { contractFor, limitOf } from "./contract.ts";
import * as defaults from "./defaults.ts";
import { NEW_DEFAULTS } from "./new-defaults.ts";

/** The shortest plan file that proposes no change to the contract, in the oldest generation that can hold it. */
export function planFileOf(contract: Contract): PlanFile {
  const plan = seenFromCwd(entriesOf(contract));
  if (fitsV1(plan)) return { schema: PLAN_FILE_V1, ...plan };
  // Naming v2 would bring in the defaults that the contract lacks.
  const hasEveryDefault = Object.keys(NEW_DEFAULTS).every((name) => name in plan);
  const newDefaults: Record<string, unknown> = NEW_DEFAULTS;
  const said = Object.entries(plan).filter(
    ([name, value]) => !(name in newDefaults && isSame(value, newDefaults[name])),
  );
  return { ...(hasEveryDefault && { schema: PLAN_FILE }), ...(Object.fromEntries(said) as PlanFile) };
}

function entriesOf(contract: Contract): PlanFile {
  const { outcome, scope, authorization, resource_envelope } = contract;
  const { checks: _checks, tasks: _tasks, invariants: invariantPolicy, ...settings } = policyOf(contract);
  const { owners } = indexContract(contract);
  const work = {
    name: nameOf(contract),
    goal: outcome.statement,
    invariants: contract.invariants.map(({ id, statement }) =>
      withoutEmpty({ id: shortId(id), statement, check: invariantPolicy?.[id]?.check }),
    ),
    tasks: contract.tasks.map((task) => taskEntry(task, contract)),
  };
  const implied = contractFor({ ...work, scope: settings.scope }, contract).scope;
  const limits = unless(resource_envelope.limits, [defaults.FALLBACK_LIMIT]) ?? [];
  return withoutEmpty({
    name: work.name,
    goal: work.goal,
    success: unless(outcome.success_definition, defaults.SUCCESS),
    out_of_scope: outcome.out_of_scope,
    ...grantEntries(contract),
    paths: isSame(scope.allowed_paths.toSorted(), implied.allowed_paths.toSorted())
      ? undefined
      : scope.allowed_paths,
    commands: scope.allowed_command_classes.filter((name) => !implied.allowed_command_classes.includes(name)),
    forbidden: unless(scope.forbidden_operations, defaults.FORBIDDEN),
    boundaries: unless(authorization.boundaries, defaults.BOUNDARIES),
    ask_before: authorization.consent_checkpoints,
    limits: Object.fromEntries(limits.map((limit) => [limit.id, limitEntry(limit)])),
    scheduling: contract.scheduling,
    generation: generationOf(contract) === "v8" ? "v8" : undefined,
    autonomy: contract.autonomy ?? undefined,
    dependencies: contract.dependencies.filter((dependency) => !isPolicyDependency(dependency)),
    ...settings,
    invariants: work.invariants,
    criteria: contract.acceptance.criteria.filter(({ id }) => !owners.has(id)).map(criterionEntry),
    tasks: work.tasks,
  });
}

function taskEntry(task: Task, contract: Contract): TaskEntry {
  const checks = checkEntries(task, contract);
  const { lockfiles = [], ...settings } = policyOf(contract).tasks?.[task.id] ?? {};
  const entry = withoutEmpty({
    id: shortId(task.id),
    title: task.title,
    after: task.prerequisites.map(shortId),
    touches: [...task.touched_surface, ...lockfiles],
    parallel: task.parallel_safe || undefined,
    ...settings,
  });
  return checks.length === 1 ? { ...entry, check: checks[0] } : { ...entry, checks };
}

function checkEntries(task: Task, contract: Contract): (string | CheckEntry)[] {
  const counts = { run: 0, signoff: 0 };
  return task.gate_intent.map(({ criterion: id, check }) => {
    const criterion = indexContract(contract).criteria.get(id) as Criterion;
    const kind = isRunnable(criterion) ? "run" : "signoff";
    counts[kind] += 1;
    const implied = criterionOfCheck({ id, [kind]: check });
    const entry: CheckEntry = withoutEmpty({
      [kind]: check,
      id: unless(shortId(id), defaultCheckId(task.id, kind, counts[kind])),
      statement: unless(criterion.statement, implied.statement),
      observable: unless(criterion.observable_check, implied.observable_check),
      evidence: unless(criterion.accepted_evidence, implied.accepted_evidence),
      control: unless(controlEntry(criterion), controlEntry(implied)),
      ...policyOf(contract).checks?.[id],
    });
    return isSame(entry, { run: check }) ? check : entry;
  });
}

function criterionEntry(criterion: Criterion): CriterionEntry {
  return withoutEmpty({
    id: shortId(criterion.id),
    statement: criterion.statement,
    observable: unless(criterion.observable_check, criterion.statement),
    evidence: unless(criterion.accepted_evidence, ["observed"]),
    control: unless(controlEntry(criterion), "none"),
  });
}

function controlEntry({ control }: Criterion): ControlEntry {
  if (!control) return "none";
  const { kind, rationale } = control;
  return rationale === defaults.RATIONALES[kind] ? kind : { kind, why: rationale };
}

function limitEntry(limit: Limit): LimitEntry {
  const short = `${Number(limit.limit)} ${limit.unit}`;
  if (AMOUNT.test(short) && isSame(limitOf(limit.id, short), { ...limit, limit: Number(limit.limit) }))
    return short;
  const isEnforced = limit.enforcement === "enforced";
  return withoutEmpty({
    limit: Number(limit.limit),
    unit: limit.unit,
    reserve: limit.reserve === undefined ? undefined : Number(limit.reserve),
    enforcement: unless(limit.enforcement, "enforced"),
    source: unless(limit.metering_source, isEnforced ? defaults.METERING_SOURCE : undefined),
  });
}

function grantEntries(contract: Contract): Pick<PlanFile, "unattended" | "grant" | "deny"> {
  const unattended = defaults.UNATTENDED_GRANTS.every((name) => isGranted(contract, name));
  const implied = [...defaults.BASE_GRANTS, ...(unattended ? defaults.UNATTENDED_GRANTS : [])];
  return {
    unattended: unattended || undefined,
    grant: CAPABILITIES.filter((name) => isGranted(contract, name) && !implied.includes(name)),
    deny: implied.filter((name) => !isGranted(contract, name)),
  };
}

function unless<T>(value: T, implied: unknown): T | undefined {
  return isSame(value, implied) ? undefined : value;
}
