// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas

import { hex64, schemaUrl } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { generationOf } from "./generation.ts";
import { contractId } from "./identity.ts";
import { planFolderName } from "./ids.ts";
import type { Contract, Generation } from "./shape.ts";

export type Manifest = z.output<ReturnType<typeof manifestSchema>>;

export function manifestSchema(generation: Generation) {
  return z.strictObject({
    schema: z.literal(schemaUrl(`plan-manifest/${generation}`)),
    plan: planFolderName(),
    contract: z.strictObject({ id: hex64(), path: z.literal("contract.json") }),
  });
}

export function manifestFor(contract: Contract): Manifest {
  return {
    schema: schemaUrl(`plan-manifest/${generationOf(contract)}`),
    plan: contract.plan,
    contract: { id: contractId(contract), path: "contract.json" },
  };
}
