import { readFileSync } from "node:fs";
import { errorCode } from "@dwp/io";
import { describeProblems, parseDocument, Refusal } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import type * as z from "zod/mini";
import { denied } from "../rules/refusals.ts";

/** Another process may remove a store's file at any moment. */
export function unlessMissing<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    return undefined;
  }
}

export function readIfPresent(path: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(readFileSync(path)));
}

export function parseStored<T extends z.ZodMiniType>(schema: T, text: string, source: string): z.output<T> {
  const document = parseDocument(text, source);
  if (document instanceof Refusal) throw damaged(document.message, source);
  const result = validate(schema, document.value);
  if (!result.ok) throw damaged(describeProblems("", result.problems, document).join("\n"), source);
  return result.value;
}

function damaged(problem: string, source: string): Refusal {
  return denied(
    "store_unreachable",
    `Nobody can tell who leads this plan. ${problem}`,
    `Restore ${source}; or stop every lead of the plan, delete it and claim again.`,
  );
}
