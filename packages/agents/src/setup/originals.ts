/* What each file held before `dwp init`, so that `--remove` can put back the very bytes. */
import { join } from "node:path";
import { isFile, readText, writeAtomic } from "@dwp/io";
import { prettyJson } from "@dwp/wire";
import * as z from "zod/mini";

export const ORIGINALS_FILE = ".dwp/init.json";
const SCHEMA = "dwp/init/v1";

const stored = z.object({
  schema: z.literal(SCHEMA),
  /** `before` is null for a file that init made. It holds while the file's SHA-256 is `after`. */
  files: z.record(z.string(), z.object({ before: z.nullable(z.string()), after: z.string() })),
});

export type Originals = z.infer<typeof stored>["files"];

/** Without the record, as in a teammate's clone, removal still takes out dwp's entries one by one. */
export function readOriginals(root: string): Originals {
  const path = join(root, ORIGINALS_FILE);
  try {
    return isFile(path) ? z.parse(stored, JSON.parse(readText(path))).files : {};
  } catch {
    return {};
  }
}

export function writeOriginals(root: string, files: Originals): void {
  // Settings can hold keys.
  writeAtomic(join(root, ORIGINALS_FILE), prettyJson({ schema: SCHEMA, files }), { mode: 0o600 });
}
