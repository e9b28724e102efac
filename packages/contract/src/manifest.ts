// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas

import { hex64, schemaUrl } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { generationOf } from "./generation.ts";
import { contractId } from "./identity.ts";
import { planFolderName } from "./ids.ts";
import type { Contract, Generation } from "./shape.ts";

export type Manifest = z.output<ReturnType<typeof manifestSchema>>;

export function manifestSchema(generation: Exclude<Generation, "v8">) {
  return z.strictObject({
    schema: z.literal(schemaUrl(`plan-manifest/${generation}`)),
    plan: planFolderName(),
    contract: z.strictObject({ id: hex64(), path: z.literal("contract.json") }),
  });
}

/** A v8 plan has a v7 manifest. */
export function manifestFor(contract: Contract): Manifest {
  return {
    schema: schemaUrl(`plan-manifest/${generationOf(contract) === "v6" ? "v6" : "v7"}`),
    plan: contract.plan,
    contract: { id: contractId(contract), path: "contract.json" },
  };
}
