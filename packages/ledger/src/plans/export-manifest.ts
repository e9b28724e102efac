import { join } from "node:path";
import { isFile, readJsonFile } from "@dwp/io";
import { describeProblems, Refusal } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import * as z from "zod/mini";

export const EXPORT_MANIFEST = "EXPORT_MANIFEST.json";
export const EXPORT_SCHEMA = "dwp/export/v1";

/** The standard's fields, and then ours, which an export by the reference lacks. */
export interface ExportManifest {
  readonly plan: string;
  readonly contract_id: string;
  readonly exported_by: string;
  /** The SHA-256 of each file as exported. */
  readonly files: Readonly<Record<string, string>>;
  readonly missing_evidence?: readonly string[];
  readonly schema?: string;
  readonly last_seq?: number;
  /** The SHA-256 that each redacted file had before. */
  readonly redacted?: Readonly<Record<string, string>>;
}

/** Nothing if the folder is not an export. */
export function readExportManifest(dir: string): ExportManifest | undefined {
  const path = join(dir, EXPORT_MANIFEST);
  if (!isFile(path)) return undefined;
  const digests = z.record(z.string(), z.string());
  const schema = z.object({
    plan: z.string(),
    contract_id: z.string(),
    exported_by: z.string(),
    files: digests,
    schema: z.optional(z.literal(EXPORT_SCHEMA)),
    last_seq: z.optional(z.number()),
    redacted: z.optional(digests),
  });
  const checked = validate(schema, readJsonFile(path).value);
  if (checked.ok) return checked.value;
  throw new Refusal({
    code: "invalid_export",
    message: `${path} is not an export manifest: ${describeProblems("", checked.problems).join("; ")}.`,
    next: "Export the plan again, into an empty folder.",
  });
}

/** Whether a file whose digest is `found` is the redacted copy of the one whose digest was `recorded`. */
export function isRedactedCopy(
  manifest: ExportManifest | undefined,
  file: string,
  { found, recorded }: { found: string | undefined; recorded: string | undefined },
): boolean {
  if (found === undefined || recorded === undefined) return false;
  return manifest?.redacted?.[file] === recorded && manifest.files[file] === found;
}
