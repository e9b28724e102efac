/* The deputy of a detached run. Between a lead's death and the takeover, only it shows that a run is going. */
import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { isProcessAlive, processStartMark } from "@dwp/io/process";
import { prettyJson } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { leadDir } from "./folder.ts";
import { readIfPresent } from "./stored.ts";

const SCHEMA = "dwp/deputy/v1";
const pathOf = (planDir: string): string => join(leadDir(planDir), "deputy.json");
const fits = lazyGuard(() =>
  z.object({ schema: z.literal(SCHEMA), pid: z.int(), start: z.optional(z.string()) }),
);

export const detachedLog = (planDir: string): string => join(leadDir(planDir), "run.log");

export function noteDeputy(planDir: string, pid: number): void {
  writeAtomic(pathOf(planDir), prettyJson({ schema: SCHEMA, pid, start: processStartMark(pid) }));
}

export function hasLiveDeputy(planDir: string): boolean {
  const deputy = parseIfValid(readIfPresent(pathOf(planDir)) ?? "null", fits);
  return deputy !== undefined && isProcessAlive(deputy.pid, deputy.start);
}
