/* The highest epoch that this folder has seen. It is kept apart from the store, which may lose its data. */
import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { prettyJson } from "@dwp/wire";
import * as z from "zod/mini";
import { parseStored, readIfPresent } from "./stored.ts";

const SCHEMA = "dwp/epoch/v1";
const pathOf = (planDir: string): string => join(planDir, ".epoch.json");

export function highestEpoch(planDir: string): number {
  const text = readIfPresent(pathOf(planDir));
  const schema = z.object({ schema: z.literal(SCHEMA), epoch: z.int() });
  return text === undefined ? 0 : parseStored(schema, text, pathOf(planDir)).epoch;
}

export function noteEpoch(planDir: string, epoch: number): void {
  if (epoch > highestEpoch(planDir)) writeAtomic(pathOf(planDir), prettyJson({ schema: SCHEMA, epoch }));
}
