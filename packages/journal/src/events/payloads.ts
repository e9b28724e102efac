import { criterionId, limitId, taskId } from "@dwp/contract";
import { amount, hex64, integer, patterned, sized, text, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { blockerPayload } from "./blocker.ts";

/**
 * The standard's reference writes events that its own schemas forbid. We read those too, but write only what the
 * schemas allow.
 */
export type Strictness = "read" | "write";

const onWrite = <T extends z.ZodMiniType>(strictness: Strictness, schema: T): T =>
  strictness === "write" ? schema : (z.unknown() as unknown as T);

const filled = (strictness: Strictness): z.ZodMiniString<string> =>
  onWrite(strictness, z.string().check(z.minLength(1)));
const sha256Tag = (): z.ZodMiniString<string> =>
  patterned(/^sha256:[0-9a-f]{64}$/, "sha256: and 64 lowercase hex digits");

const trust = z.enum(["observed", "imported", "asserted"]);
const outcome = z.enum(["PASS", "FAIL"]);
const fingerprint = z.strictObject({ revision: text(), dirty: z.string() });

/** Each event type's own fields. They are functions so that a command builds only the schemas it meets. */
export const PAYLOADS = {
  task_start: () => ({ task: taskId(), fingerprint: z.optional(fingerprint) }),

  approval: () => ({
    authority: text(),
    mechanism: z.enum(["plan_authorship", "pre_authorization"]),
    plan_digest: hex64(),
  }),

  gate_run: (strictness: Strictness) => ({
    task: taskId(),
    criterion: criterionId(),
    command: text(strictness === "write" ? 500 : undefined),
    cwd: text(),
    timeout_seconds: amount({ positive: true, finite: strictness === "write" }),
    exit_code: integer(),
    env: z.optional(onWrite(strictness, z.record(z.string(), z.string()))),
    trust,
    evidence_path: z.optional(filled(strictness)),
  }),

  observation: (strictness: Strictness) => ({
    statement: text(),
    trust,
    evidence_path: z.optional(filled(strictness)),
  }),

  adaptation: (strictness: Strictness) => ({
    kind: z.enum(["split", "reorder", "insert", "change_strategy", "retry"]),
    trigger_observation: integer(1),
    evidence_artifact: text(),
    hypothesis: text(),
    action: text(),
    rationale: text(),
    authority: text(),
    affected_tasks: z.array(taskId()),
    affected_criteria: z.array(criterionId()),
    evidence_invalidated: z.array(filled(strictness)),
    evidence_preserved: z.array(filled(strictness)),
    decision: z.enum(["authorized", "refused"]),
    reason: z.optional(filled(strictness)),
    resource_impact: z.optional(
      z.strictObject({ declared: amount({ finite: strictness === "write" }), unit: text() }),
    ),
  }),

  amendment: (strictness: Strictness) => ({
    original_criterion: text(),
    observed_finding: text(),
    disposition: text(),
    revised_criterion: text(),
    reason: text(),
    authority: text(),
    affected_tasks: z.array(taskId()),
    evidence_invalidated: z.array(filled(strictness)),
    evidence_preserved: z.array(filled(strictness)),
  }),

  intervention: () => ({
    category: z.enum(["missing_intent", "new_authority", "environment_repair", "engineering_rescue"]),
    description: text(),
    question: text(),
    resolution: z.optional(text()),
  }),

  resource_sample: (strictness: Strictness) => ({
    source: text(),
    value: amount({ finite: strictness === "write" }),
    unit: text(),
    limit_id: z.optional(onWrite(strictness, limitId())),
    trust,
    evidence_path: z.optional(filled(strictness)),
  }),

  control_pair: (strictness: Strictness) => ({
    criterion: criterionId(),
    check_artifacts: z.array(text()).check(z.minLength(1)),
    starting_fingerprint: fingerprint,
    old_leg: z.discriminatedUnion("available", [
      z.strictObject({ available: z.literal(true), outcome, log: z.optional(filled(strictness)) }),
      z.strictObject({ available: z.literal(false), log: z.optional(filled(strictness)) }),
    ]),
    new_leg: z.strictObject({ outcome, log: text() }),
    verdict: z.enum(["discriminating", "non_discriminating", "control_unavailable"]),
    trust,
    evidence_path: z.optional(filled(strictness)),
  }),

  selection: () => ({
    task: taskId(),
    priority_boost: z.boolean(),
    aging: z.optional(z.strictObject({ waiting_since_seq: integer(1), threshold: text() })),
  }),

  refusal: () => ({
    subject: text(),
    stage: z.enum(["task_start", "authorize", "dispatch", "gate"]),
    reason: text(),
    proposal: z.optional(integer(1)),
  }),

  view_render: () => ({
    view: text(),
    snapshot_digest: hex64(),
    digests: z.optional(z.record(z.string(), hex64())),
  }),

  reconciliation: () => ({ trigger: text(), editor: text(), authority: text() }),

  journal_repair: () => ({ byte_offset: integer(0), cause: text() }),

  delegation: () => ({
    task: taskId(),
    delegation_id: patterned(
      /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/,
      "up to 64 letters, digits, dots, dashes or underscores",
    ),
    transport: z.enum(["headless", "interactive"]),
    via: patterned(/^[a-z][a-z0-9-]{0,63}$/, "an addon key such as direct"),
    state: z.enum(["launched", "completed", "failed", "cancelled"]),
    kind: z.optional(sized(1, 200)),
    profile: z.optional(sized(1, 200)),
    target: z.optional(sized(1, 200)),
    worktree: z.optional(z.nullable(sized(1, 300))),
    prompt_digest: z.optional(sha256Tag()),
    result_digest: z.optional(sha256Tag()),
    result_path: z.optional(
      withKeywords(patterned(/^(?!\/)(?!.*(^|\/)\.\.(\/|$)).+$/, "a relative path with no .. segment"), {
        minLength: 1,
      }),
    ),
  }),

  blocker: blockerPayload,
} as const;
