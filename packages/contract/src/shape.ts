// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
import {
  amount,
  hex64,
  integer,
  patterned,
  schemaUrl,
  sized,
  text,
  time,
  uniqueArray,
  withKeywords,
} from "@dwp/wire/schema";
import * as z from "zod/mini";
import { criterionId, invariantId, limitId, planName, taskId } from "./ids.ts";

export const CAPABILITIES = [
  "gate_command_exec",
  "fs_write_plan_scope",
  "fs_write_repo_scope",
  "git_operations",
  "network_access",
  "host_adapter_metering",
  "agent_delegation",
  "context_export",
  "model_routing",
] as const;

export type Capability = (typeof CAPABILITIES)[number];
export type Criterion = z.output<ReturnType<typeof criterion>>;
export type Trust = Criterion["accepted_evidence"][number];
export type Limit = z.output<ReturnType<typeof limit>>;
export type Task = z.output<ReturnType<typeof taskV7>>;

export type Generation = "v6" | "v7" | "v8";

/** A contract of any generation, exactly as it was read. Treat it as immutable: its id is its content. */
export type Contract = Omit<z.output<ReturnType<typeof contractSchemaV8>>, "tasks"> & { tasks: Task[] };

/** The shape that every generation has. The rules that relate one field to another are in `rules.ts`. */
export function contractSchema(generation: Generation) {
  return z.strictObject({
    schema: z.literal(schemaUrl(`plan-contract/${generation}`)),
    spec_version: patterned(/^\d+\.\d+\.\d+$/, "a version such as 7.9.0"),
    plan: planName(),
    revision: integer(1),
    contract_id: z.optional(hex64()),
    parent_contract_id: z.optional(hex64()),
    created_at: time(),
    title: z.optional(sized(0, 200)),
    outcome: z.strictObject({ statement: text(), success_definition: text(), out_of_scope: z.array(text()) }),
    acceptance: z.strictObject({ criteria: some(criterion()) }),
    invariants: z.array(z.strictObject({ id: invariantId(), statement: text() })),
    scope: z.strictObject({
      allowed_paths: z.array(text()),
      allowed_command_classes: uniqueArray(text(), 1),
      forbidden_operations: some(text()),
    }),
    authorization: z.strictObject({
      mechanism: z.enum(["plan_authorship", "pre_authorization"]),
      authority: text(),
      timestamp: time(),
      boundaries: text(),
      consent_checkpoints: z.array(text()),
    }),
    permissions: z.strictObject({
      granted: uniqueArray(z.enum(CAPABILITIES)),
      not_granted: uniqueArray(z.enum(CAPABILITIES)),
    }),
    dependencies: z.array(
      z.strictObject({
        name: text(),
        kind: z.enum(["external_system", "credential", "pinned_input"]),
        detail: text(),
      }),
    ),
    resource_envelope: z.strictObject({ limits: some(limit()) }),
    scheduling: z.optional(scheduling()),
    tasks: some(generation === "v6" ? taskV6() : taskV7()),
  });
}

/** v8 adds what a daemon outside dwp may do for the plan. dwp keeps that, and acts on none of it. */
export function contractSchemaV8() {
  return z.extend(contractSchema("v8"), { autonomy: z.optional(autonomy()) });
}

export function autonomy() {
  const pane = patterned(
    /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}:[A-Za-z0-9]{1,32}:[A-Za-z0-9]{1,32}$/,
    "a pane's address, such as local:w1:p2",
  );
  return z.strictObject({
    stall_budget: z.optional(z.int().check(z.gte(1), z.lte(10))),
    promptable: z.optional(some(pane)),
    notify: z.optional(some(z.enum(["dailybot"]))),
    brain: z.optional(z.boolean()),
    queue: z.optional(z.enum(["prompt-lead", "launch", "none"])),
  });
}

function some<T extends z.ZodMiniType>(item: T): z.ZodMiniArray<T> {
  return z.array(item).check(z.minLength(1));
}

function criterion() {
  return z.strictObject({
    id: criterionId(),
    statement: text(),
    observable_check: text(),
    accepted_evidence: uniqueArray(z.enum(["observed", "imported", "asserted"]), 1),
    control: z.optional(
      z.strictObject({ kind: z.enum(["regression", "discrimination", "exempt"]), rationale: text() }),
    ),
  });
}

function limit() {
  const fields = z.strictObject({
    id: limitId(),
    limit: amount(),
    unit: text(),
    enforcement: z.enum(["enforced", "advisory"]),
    metering_source: z.optional(z.string().check(z.minLength(1))),
    reserve: z.optional(amount()),
  });
  const metered = fields.check(
    z.refine((limit) => limit.enforcement === "advisory" || limit.metering_source !== undefined, {
      path: ["metering_source"],
      error: "is missing; an enforced limit must say what measures it",
    }),
  );
  return withKeywords(metered, {
    anyOf: [{ properties: { enforcement: { const: "advisory" } } }, { required: ["metering_source"] }],
  });
}

function scheduling() {
  return z.strictObject({
    starvation_threshold_events: z.optional(integer(1)),
    max_adaptations_per_task: z.optional(integer(0)),
    max_retries_per_gate: z.optional(integer(0)),
    handoff: z.optional(
      z.strictObject({ fresh_context: z.optional(text()), cross_host_resume: z.optional(text()) }),
    ),
  });
}

function taskV6() {
  return z.strictObject({
    id: taskId(),
    title: text(),
    prerequisites: uniqueArray(taskId()),
    touched_surface: z.array(text()),
    gate_intent: z.array(z.strictObject({ criterion: criterionId(), check: text() })),
  });
}

function taskV7() {
  return z.extend(taskV6(), { parallel_safe: z.optional(z.boolean()) });
}
