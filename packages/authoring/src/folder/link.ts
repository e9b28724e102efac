import { join, relative, resolve } from "node:path";
import { isFile, readJsonFile, writeAtomic } from "@dwp/io";
import type { PlanFolder } from "@dwp/ledger";
import { activePlans, rootOf } from "@dwp/ledger/folder";
import { prettyJson, Refusal } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import * as z from "zod/mini";

/** Which plan file a plan comes from. */
export interface Link {
  /** Absolute. */
  readonly file: string;
  /** The revision that the file last agreed with. */
  readonly contractId?: string;
}

const LINK_FILE = "plan-source.json";
const SCHEMA = "dwp/plan-source/v1";

export function readLink(dir: string): Link | undefined {
  const path = join(dir, LINK_FILE);
  if (!isFile(path)) return undefined;
  const shape = z.object({
    schema: z.literal(SCHEMA),
    file: z.string(),
    contract_id: z.optional(z.string()),
  });
  const link = validate(shape, readJsonFile(path).value);
  if (link.ok) return { file: resolve(rootOf(dir), link.value.file), contractId: link.value.contract_id };
  throw new Refusal({
    code: "invalid_link",
    message: `${path} is not a ${SCHEMA} file.`,
    next: "Delete it, then run `dwp approve FILE --plan PLAN` to link the plan file again.",
  });
}

/** The path is kept relative, so that the repository can move. */
export function writeLink(dir: string, { file, contractId }: Link): void {
  const link = { schema: SCHEMA, file: relative(rootOf(dir), file), contract_id: contractId };
  writeAtomic(join(dir, LINK_FILE), prettyJson(link));
}

/** The newest, since one file may be reused for plan after plan. */
export function planLinkedTo(plansDir: string, file: string): PlanFolder | undefined {
  return activePlans(plansDir).findLast(({ dir }) => readLink(dir)?.file === file);
}

export function hasLink(dir: string): boolean {
  return isFile(join(dir, LINK_FILE));
}
