import { type Contract, type ContractIndex, type Generation, generationOf } from "@dwp/contract";
import { inlineJson, isJsonObject, type Problem } from "@dwp/wire";
import { type Validated, validate } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Strictness } from "./payloads.ts";
import { ruleProblems } from "./rules.ts";
import { eventSchemaUrl, eventTypesOf, schemaOfType } from "./schema.ts";
import type { EventType, JournalEvent } from "./types.ts";

const GENERATIONS = new Map<unknown, Generation>([
  [eventSchemaUrl("v6"), "v6"],
  [eventSchemaUrl("v7"), "v7"],
  [eventSchemaUrl("v8"), "v8"],
]);

/** Compiling a schema costs about as much as this many checks without it. */
const COMPILE_AFTER = 200;

type Built = Map<unknown, { schema: z.ZodMiniType<JournalEvent>; uses: number }>;

/** By event type. */
const schemas: Record<Generation, Record<Strictness, Built>> = {
  v6: { read: new Map(), write: new Map() },
  v7: { read: new Map(), write: new Map() },
  v8: { read: new Map(), write: new Map() },
};

/** Checks one event on its own: shape, trust and cross-field rules. */
export function validateEvent(value: unknown, strictness: Strictness = "write"): Validated<JournalEvent> {
  if (!isJsonObject(value)) return invalid([], "must be an object");
  const generation = GENERATIONS.get(value.schema);
  if (!generation)
    return invalid(["schema"], `must be a v6, v7 or v8 journal-event URL, not ${inlineJson(value.schema)}`);

  const schema = schemaFor(generation, value.type, strictness);
  if (!schema) {
    const types = eventTypesOf(generation).join(", ");
    return invalid(["type"], `must be one of ${types}, not ${inlineJson(value.type)}`);
  }

  const shaped = validate(schema, value);
  const problems = shaped.ok ? ruleProblems(shaped.value) : [];
  return problems.length > 0 ? { ok: false, problems } : shaped;
}

/** Checks an event against the contract revision that it cites. */
export function contractProblems(event: JournalEvent, contract: Contract, index: ContractIndex): Problem[] {
  const problems: Problem[] = [];
  if (GENERATIONS.get(event.schema) !== generationOf(contract)) {
    problems.push({
      path: ["schema"],
      message: `must be of the contract's generation, ${generationOf(contract)}`,
    });
  }
  if (event.plan !== contract.plan) problems.push({ path: ["plan"], message: `must be ${contract.plan}` });
  if (event.type !== "gate_run") return problems;

  const task = index.tasks.get(event.task);
  if (!task) problems.push({ path: ["task"], message: `${event.task} is not in the contract` });
  else if (!task.gate_intent.some(({ criterion }) => criterion === event.criterion)) {
    problems.push({
      path: ["criterion"],
      message: `${event.criterion} is not in the gate_intent of ${event.task}`,
    });
  }
  return problems;
}

function schemaFor(
  generation: Generation,
  type: unknown,
  strictness: Strictness,
): z.ZodMiniType<JournalEvent> | undefined {
  const built = schemas[generation][strictness];
  let entry = built.get(type);
  if (!entry) {
    if (!eventTypesOf(generation).includes(type as EventType)) return undefined;
    entry = { schema: schemaOfType(generation, type as EventType, strictness), uses: 0 };
    built.set(type, entry);
  }
  entry.uses += 1;
  if (entry.uses === COMPILE_AFTER) entry.schema = z.compile(entry.schema);
  return entry.schema;
}

function invalid(path: string[], message: string): Validated<never> {
  return { ok: false, problems: [{ path, message }] };
}
