import {
  CAPABILITIES,
  type Contract,
  type Criterion,
  commandName,
  type Limit,
  type Policy,
  policyOf,
  type Task,
} from "@dwp/contract";
import { policyDependency } from "@dwp/contract/internal";
import { canonicalJson, type Instant } from "@dwp/wire";
import { schemaUrl } from "@dwp/wire/schema";
import { fullId } from "../file/names.ts";
import { amountOf } from "../file/quantities.ts";
import { type LimitEntry, listOf, type PlanFile, type TaskEntry } from "../file/schema.ts";
import { unique, withoutEmpty } from "../values.ts";
import { type Check, checksOf, criterionOf } from "./checks.ts";
import * as defaults from "./defaults.ts";
import { policyFor } from "./policy.ts";
import { namesNoPaths, splitTouches, touchesOf, WHOLE_REPOSITORY } from "./touches.ts";

/** The parts of a contract that no plan file sets. An amendment takes them from the live contract. */
export type Heading = Pick<Contract, "schema" | "spec_version" | "plan" | "created_at"> & {
  readonly authorization: Pick<Contract["authorization"], "mechanism" | "authority" | "timestamp">;
};

export function newHeading(plan: string, authority: string, now: Instant): Heading {
  return {
    schema: schemaUrl("plan-contract/v7"),
    spec_version: "7.9.0",
    plan,
    created_at: now,
    authorization: { mechanism: "plan_authorship", authority, timestamp: now },
  };
}

/** A plain translation: nothing is checked yet, and no task is marked `parallel_safe`. */
export function contractFor(plan: PlanFile, heading: Heading, live?: Contract): Contract {
  const checksByTask = plan.tasks.map(checksOf);
  const checks = checksByTask.flat();
  const policy = policyFor(plan, checks, live && policyOf(live));
  const limits = Object.entries(plan.limits ?? {}).map(([id, entry]) => limitOf(id, entry));
  const commands = unique([...commandsOf(plan, checks), ...listOf(plan.commands)]);
  return {
    schema: heading.schema,
    spec_version: heading.spec_version,
    ...(!live &&
      plan.generation === "v8" && { schema: schemaUrl("plan-contract/v8"), spec_version: "8.0.0" }),
    plan: heading.plan,
    revision: 1,
    created_at: heading.created_at,
    title: plan.name,
    outcome: {
      statement: plan.goal,
      success_definition: plan.success ?? defaults.SUCCESS,
      out_of_scope: listOf(plan.out_of_scope),
    },
    acceptance: { criteria: criteriaOf(plan, checks) },
    invariants: (plan.invariants ?? []).map(({ id, statement }) => ({ id: fullId("INV", id), statement })),
    scope: {
      allowed_paths: plan.paths === undefined ? touchedPaths(plan) : listOf(plan.paths),
      allowed_command_classes: commands.length > 0 ? commands : [defaults.FALLBACK_COMMAND],
      forbidden_operations: listOf(plan.forbidden ?? defaults.FORBIDDEN),
    },
    authorization: {
      ...heading.authorization,
      boundaries: plan.boundaries ?? defaults.BOUNDARIES,
      consent_checkpoints: listOf(plan.ask_before),
    },
    permissions: permissionsOf(plan),
    dependencies: [
      ...(plan.dependencies ?? []),
      ...(Object.keys(policy).length > 0 ? [policyDependency(policy)] : []),
    ],
    resource_envelope: { limits: limits.length > 0 ? limits : [defaults.FALLBACK_LIMIT] },
    scheduling: plan.scheduling,
    ...withoutEmpty({ autonomy: plan.autonomy }),
    tasks: plan.tasks.map((task, at) => taskOf(task, checksByTask[at] ?? [], policy)),
  };
}

export function limitOf(id: string, entry: LimitEntry): Limit {
  const fields: Exclude<LimitEntry, string> = typeof entry === "string" ? amountOf(entry) : entry;
  const { limit, unit, reserve, enforcement = "enforced", source } = fields;
  const metering_source = source ?? (enforcement === "enforced" ? defaults.METERING_SOURCE : undefined);
  return { id, limit, unit, enforcement, metering_source, reserve };
}

function taskOf(task: TaskEntry, checks: readonly Check[], policy: Policy): Task {
  return {
    id: fullId("T", task.id),
    title: task.title,
    prerequisites: listOf(task.after).map((name) => fullId("T", name)),
    touched_surface: splitTouches(touchesOf(task), policy).surface,
    gate_intent: checks.map(({ criterion, text }) => ({ criterion: criterion.id, check: text })),
  };
}

/** Tasks share a criterion by each giving the same one. */
function criteriaOf(plan: PlanFile, checks: readonly Check[]): Criterion[] {
  const all = [...checks.map(({ criterion }) => criterion), ...(plan.criteria ?? []).map(criterionOf)];
  return [...new Map(all.map((criterion) => [canonicalJson(criterion), criterion])).values()];
}

function touchedPaths({ scope, tasks }: PlanFile): string[] {
  const named = unique(tasks.flatMap((task) => [...touchesOf(task), ...listOf(task.tests)]));
  if (scope !== "plan" && !tasks.some(namesNoPaths)) return named;
  return [WHOLE_REPOSITORY, ...named.filter((path) => /^(\.\.)?\//.test(path))];
}

function commandsOf(plan: PlanFile, checks: readonly Check[]): string[] {
  const commands = [
    ...checks.map(({ entry }) => entry.run),
    ...(plan.invariants ?? []).map(({ check }) => check),
  ];
  return commands.filter((command) => command !== undefined).map(commandName);
}

function permissionsOf({ unattended, grant = [], deny = [] }: PlanFile): Contract["permissions"] {
  const wanted = [...defaults.BASE_GRANTS, ...(unattended ? defaults.UNATTENDED_GRANTS : []), ...grant];
  const granted = CAPABILITIES.filter((name) => wanted.includes(name) && !deny.includes(name));
  return { granted, not_granted: CAPABILITIES.filter((name) => !granted.includes(name)) };
}
