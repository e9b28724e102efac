// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
import { criterionId, planFolderName, taskId } from "@dwp/contract";
import { blockerFields, RESOLVER_KEYWORDS } from "@dwp/journal/internal";
import { hex64, integer, patterned, schemaUrl, sized, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";

export type Snapshot = z.output<ReturnType<typeof snapshotSchema> | ReturnType<typeof snapshotSchemaV8>>;

/** `state.json`. Plans of generation v7 have this v6 snapshot too. */
export function snapshotSchema() {
  const trust = z.enum(["observed", "imported", "asserted"]);
  const seq = integer(1);
  const criterion = z.discriminatedUnion("satisfied", [
    z.strictObject({
      criterion: criterionId(),
      satisfied: z.literal(true),
      via_seq: seq,
      trust,
      evidence_path: z.optional(z.string()),
    }),
    z.strictObject({
      criterion: criterionId(),
      satisfied: z.literal(false),
      started_seq: z.optional(z.nullable(seq)),
      stale_seqs: z.optional(z.array(seq)),
    }),
  ]);
  const task = z.strictObject({
    id: taskId(),
    title: z.nullable(z.string()),
    status: z.enum(["pending", "in_progress", "completed"]),
    started_seq: z.nullable(seq),
    criteria: z.array(criterion),
  });
  const position = z.strictObject({ seq: z.optional(seq), regenerated: z.optional(z.literal(true)) });
  const archive = z.strictObject({
    file: patterned(/^journal-archive-[0-9]{6}-[0-9]{6}\.ndjson$/, "an archive's file name"),
    first_seq: seq,
    last_seq: seq,
  });
  return z.strictObject({
    schema: z.literal(schemaUrl("plan-snapshot/v6")),
    plan: planFolderName(),
    contract_id: hex64(),
    contract_revision: seq,
    generated_by: z.string().check(z.minLength(1)),
    updated_at: z.string(),
    tasks: z.array(task),
    positions: z.record(z.string(), withKeywords(position, { minProperties: 1 })),
    resources: z.strictObject({
      limits: z.array(z.unknown()),
      latest_samples: z.record(
        z.string(),
        z.strictObject({ value: z.unknown(), seq, trust: z.optional(trust) }),
      ),
    }),
    checkpoint: z.nullable(z.string()),
    blocker: z.nullable(z.string()),
    archives: z.optional(z.array(archive)),
  });
}

/** v8 says which task is blocked, and by what. */
export function snapshotSchemaV8() {
  const { shape } = snapshotSchema();
  const task = shape.tasks.def.element;
  const blocker = z.strictObject({
    ...blockerFields(),
    reason: sized(1, 1000),
    task: taskId(),
    since: z.string(),
  });
  return z.strictObject({
    ...shape,
    schema: z.literal(schemaUrl("plan-snapshot/v8")),
    tasks: z.array(z.extend(task, { status: z.enum([...task.shape.status.options, "blocked"]) })),
    blocker: z.nullable(withKeywords(blocker, RESOLVER_KEYWORDS)),
  });
}
