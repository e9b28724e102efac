import { hex64, integer, schemaUrl } from "@dwp/wire/schema";
import * as z from "zod/mini";

const filled = z.string().check(z.minLength(1));
const maybeText = z.optional(z.string());
/** A block that is copied from the contract, whose own schema governs it. */
const copied = z.record(z.string(), z.unknown());
const trust = z.enum(["observed", "asserted"]);

const approval = z.strictObject({
  authority: z.nullable(z.string()),
  mechanism: z.string(),
  ts: z.nullable(z.string()),
  seq: integer(1),
});

const invariant = z.strictObject({
  id: filled,
  statement: z.string(),
  state: z.enum(["pass", "fail", "stale", "unevaluated"]),
  seq: z.nullable(integer()),
  detail: maybeText,
});

const acceptance = z.strictObject({
  criterion: filled,
  task: z.string(),
  control_kind: z.enum(["regression", "discrimination", "none"]),
  satisfied: z.boolean(),
  mechanism: z.string(),
  via_seq: z.optional(z.nullable(integer())),
  verdict: z.optional(z.enum(["discriminating"])),
  trust: z.optional(trust),
  evidence_path: maybeText,
  authority: maybeText,
});

const evidence = z.strictObject({
  criterion: filled,
  seq: integer(1),
  trust,
  evidence_path: z.string(),
  pointer_resolves: z.boolean(),
});

const deadEnd = z.strictObject({
  kind: z.enum(["failed_gate", "refusal", "refused_adaptation", "non_discriminating_control"]),
  seq: integer(1),
  ts: z.nullable(z.string()),
  task: maybeText,
  criterion: maybeText,
  command: maybeText,
  exit_code: z.optional(integer()),
  cause: maybeText,
  run_fingerprint: z.optional(hex64()),
  subject: maybeText,
  stage: maybeText,
  reason: maybeText,
  verdict: maybeText,
  recorded_contract_id: z.optional(hex64()),
  aged_out: maybeText,
});

/** v7 plans use this generation too. */
export const contextManifestSchema = z.strictObject({
  schema: z.literal(schemaUrl("context-manifest/v6")),
  derived_by: z.literal("dwp context_manifest.py"),
  plan: z.string().check(z.regex(/^PLAN_[A-Za-z0-9_-]+$/)),
  contract_id: hex64(),
  contract_revision: integer(1),
  task: filled,
  as_of: z.strictObject({ last_seq: integer(0), event_ts: z.string() }),
  authorization: z.strictObject({
    approvals: z.array(approval),
    contract_authorization: z.nullable(copied),
    permissions: z.nullable(copied),
  }),
  repository_rules: z.strictObject({
    scope: z.nullable(copied),
    invariants: z.array(invariant),
    dependencies: z.array(copied),
  }),
  touched_surface: z.strictObject({
    files: z.record(z.string(), z.nullable(hex64())),
    widen_discovery: z.boolean(),
    widen_reasons: z.array(z.string()),
  }),
  acceptance: z.array(acceptance),
  evidence: z.array(evidence),
  next_action: z.strictObject({
    step: z.enum(["approval", "start", "authority", "control", "evidence", "complete"]),
    action: z.string(),
    criteria: z.optional(z.array(filled)),
  }),
  dead_ends: z.array(deadEnd),
  freshness: z.strictObject({ inputs_fingerprint: hex64(), rule: z.string() }),
  history_triggers: z.optional(z.array(z.strictObject({ trigger: filled, loads: filled }))),
});
