import { schemaUrl, toJsonSchema } from "@dwp/wire/schema";
import type { ZodMiniType } from "zod/mini";

export interface SchemaEntry {
  readonly name: string;
  readonly generation: string;
  /** `plan-contract/v7`. The schema's file is `schemas/<label>.json`. */
  readonly label: string;
  readonly id: string;
  jsonSchema(): Promise<object>;
}

type Load = () => Promise<ZodMiniType>;

/** Every file format, each name's generations oldest first. After adding one, run `pnpm schemas`. */
export const SCHEMAS: readonly SchemaEntry[] = [
  standard("plan-contract", "v6", async () => (await import("@dwp/contract/v6")).contractSchema),
  standard("plan-contract", "v7", async () => (await import("@dwp/contract/v7")).contractSchema),
  standard("plan-contract", "v8", async () => (await import("@dwp/contract/v8")).contractSchema),
  standard("plan-manifest", "v6", async () => (await import("@dwp/contract/v6")).manifestSchema),
  standard("plan-manifest", "v7", async () => (await import("@dwp/contract/v7")).manifestSchema),
  standard("journal-event", "v6", async () => (await import("@dwp/journal/v6")).eventSchema),
  standard("journal-event", "v7", async () => (await import("@dwp/journal/v7")).eventSchema),
  standard("journal-event", "v8", async () => (await import("@dwp/journal/v8")).eventSchema),
  standard("plan-snapshot", "v6", async () => (await import("@dwp/ledger/v6")).snapshotSchema),
  standard("plan-snapshot", "v8", async () => (await import("@dwp/ledger/v8")).snapshotSchema),
  standard("dwp-config", "v1", async () => (await import("@dwp/config/v1")).configSchema),
  standard("addon-descriptor", "v1", async () => (await import("@dwp/abilities/v1")).descriptorSchema),
  standard("context-manifest", "v6", async () => (await import("@dwp/context/v6")).contextManifestSchema),
  own("delegation-event", "v7", async () => (await import("@dwp/delegation/v7")).delegationEventSchema),
  own("plan-file", "v1", async () => (await import("@dwp/authoring/v1")).planFileSchema),
  own("plan-file", "v2", async () => (await import("@dwp/authoring/v2")).planFileSchema),
  standard("dwp-handoff", "v1", async () => (await import("@dwp/handoff/v1")).packetSchema),
  own("policy", "v1", async () => (await import("@dwp/contract/policy/v1")).policySchema),
  own("policy", "v2", async () => (await import("@dwp/contract/policy/v2")).policySchema),
  own("lead-record", "v1", async () => (await import("@dwp/succession/v1")).leadRecordSchema),
  own("pool", "v1", async () => (await import("@dwp/pool/v1")).poolSchema),
  own("pool", "v2", async () => (await import("@dwp/pool/v2")).poolSchema),
];

/** A format that the standard publishes. */
function standard(name: string, generation: string, load: Load): SchemaEntry {
  return entry(name, generation, schemaUrl(`${name}/${generation}`), load);
}

function own(name: string, generation: string, load: Load): SchemaEntry {
  return entry(name, generation, `urn:dwp:${name}:${generation}`, load);
}

function entry(name: string, generation: string, id: string, load: Load): SchemaEntry {
  const label = `${name}/${generation}`;
  return { name, generation, label, id, jsonSchema: async () => toJsonSchema(await load(), id) };
}
