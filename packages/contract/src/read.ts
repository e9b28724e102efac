import {
  countOf,
  describeProblems,
  isJsonObject,
  type Json,
  type JsonDocument,
  type Problem,
  Refusal,
} from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import type { ZodMiniType } from "zod/mini";
import { draftProblems, draftWarnings, nonFiniteLimits } from "./draft-rules.ts";
import { declaredGeneration } from "./generation.ts";
import { withoutQuirks } from "./quirks.ts";
import { loadProblems } from "./rules.ts";
import type { Generation } from "./shape.ts";
import { type Contract, contractSchema, contractSchemaV8 } from "./shape.ts";

export interface Draft {
  /** Without a `contract_id`. */
  readonly contract: Contract;
  readonly warnings: string[];
}

export type ChainFields = Pick<Contract, "revision" | "parent_contract_id">;

export const MAX_TASKS = 10_000;
const MOST_SHOWN = 20;

/** Reads a contract that was recorded, by whichever implementation. */
export function readContract(document: JsonDocument): Contract | Refusal {
  const generation = admit(document);
  if (generation instanceof Refusal) return generation;
  const problems = recordedProblems(document.value, generation);
  return problems.length > 0 ? invalidContract(document, problems) : (document.value as Contract);
}

/** Reads a contract that is about to be recorded. It must fit the schema exactly, and be possible to finish. */
export function readDraft(document: JsonDocument, overrides: Partial<ChainFields> = {}): Draft | Refusal {
  const generation = admit(document);
  if (generation instanceof Refusal) return generation;
  const value = unstamped(document.value, overrides);
  const contract = value as Contract;
  const problems = problemsAsDraft(contract, generation);
  if (problems.length > 0) return invalidContract(document, problems);
  return { contract, warnings: describeProblems("contract", draftWarnings(contract), document) };
}

/** Why `readDraft` would refuse this value, for a program that built it and words its own errors. */
export function problemsAsDraft(contract: Contract, generation: Generation): Problem[] {
  return firstFound(
    () => shapeProblems(contract, generation),
    () => [...loadProblems(contract), ...nonFiniteLimits(contract)],
    () => draftProblems(contract),
  );
}

/** The document's generation, or a refusal if it is too large or of a generation that dwp does not read. */
export function admit(document: JsonDocument): Generation | Refusal {
  const tasks = isJsonObject(document.value) ? document.value.tasks : undefined;
  if (!Array.isArray(tasks) || tasks.length <= MAX_TASKS) return declaredGeneration(document);
  return new Refusal({
    code: "limit_exceeded",
    message: `${document.source} has ${tasks.length} tasks; the limit is 10,000.`,
    next: "Split it into child plans.",
  });
}

export function recordedProblems(value: Json, generation: Generation): Problem[] {
  const isExact = shapeProblems(value, generation).length === 0;
  return firstFound(
    () => (isExact ? [] : shapeProblems(withoutQuirks(value), generation)),
    () => loadProblems(value as Contract),
  );
}

export function invalidContract(document: JsonDocument, problems: readonly Problem[]): Refusal {
  const lines = describeProblems("contract", problems.slice(0, MOST_SHOWN), document);
  if (problems.length > MOST_SHOWN)
    lines.push(`and ${countOf(problems.length - MOST_SHOWN, "more problem")}`);
  return new Refusal({
    code: "invalid_contract",
    message: [`${document.source} is not a valid contract:`, ...lines].join("\n  "),
    next: "Correct it and try again; `dwp schema print plan-contract` shows every field.",
  });
}

const schemas: Partial<Record<Generation, ZodMiniType>> = {};

function shapeProblems(value: unknown, generation: Generation): Problem[] {
  schemas[generation] ??= generation === "v8" ? contractSchemaV8() : contractSchema(generation);
  const result = validate(schemas[generation], value);
  return result.ok ? [] : result.problems.map(withGenerationNamed);
}

function withGenerationNamed(problem: Problem): Problem {
  const isAutonomy = problem.kind === "unknown_field" && problem.path.join() === "autonomy";
  return isAutonomy ? { ...problem, message: "only the v8 generation carries the autonomy block" } : problem;
}

/** Each stage may rely on those before it. */
function firstFound(...stages: (() => Problem[])[]): Problem[] {
  for (const stage of stages) {
    const problems = stage();
    if (problems.length > 0) return problems;
  }
  return [];
}

function unstamped(value: Json, overrides: Partial<ChainFields>): Json {
  if (!isJsonObject(value)) return value;
  const { contract_id: _stale, ...terms } = value;
  return { ...terms, ...overrides };
}
