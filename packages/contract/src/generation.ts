import { cut, isJsonObject, type JsonDocument, Refusal } from "@dwp/wire";
import { schemaUrl } from "@dwp/wire/schema";
import type { Contract, Generation } from "./shape.ts";

const GENERATIONS: readonly Generation[] = ["v6", "v7", "v8"];

export function generationOf(contract: Contract): Generation {
  return generationAt(contract.schema) ?? "v7";
}

/** Only the `schema` URL gives the generation. A document without one is judged as v7, which dwp writes. */
export function declaredGeneration({ source, value }: JsonDocument): Generation | Refusal {
  const url = isJsonObject(value) ? value.schema : undefined;
  if (typeof url !== "string") return "v7";
  const known = generationAt(url);
  if (known) return known;

  const label = /^https:\/\/deepworkplan\.com\/schema\/([a-z-]+\/v\d+)\.json$/.exec(url)?.[1];
  return new Refusal({
    code: "other_generation",
    message: `contract.schema: ${source} declares ${label ?? JSON.stringify(cut(url, 100))}; dwp reads plan-contract/v6, v7 and v8.`,
    next: `Use the tool that wrote it, or give a contract whose schema is ${schemaUrl("plan-contract/v7")}.`,
  });
}

function generationAt(url: string): Generation | undefined {
  return GENERATIONS.find((generation) => url === schemaUrl(`plan-contract/${generation}`));
}
