import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { isFile, resolveInside, writeAtomic } from "@dwp/io";
import { EXPORT_MANIFEST } from "@dwp/ledger/folder";
import { Refusal } from "@dwp/wire";
import { SIGNATURE } from "./model/wording.ts";

/** Writes through a link. In the plan's folder it replaces nothing but an earlier report. */
export function saveReport(file: string, document: string, planDir: string): void {
  if (existsSync(file) && !isFile(file)) throw irreplaceable(file, "is not a regular file");
  const target = isFile(file) ? realpathSync(file) : file;
  if (isFile(target) && resolveInside(planDir, target)) {
    // An export's manifest holds the digest of every file in it, a report included.
    if (isFile(join(planDir, EXPORT_MANIFEST))) throw irreplaceable(file, "lies in an export");
    if (!readFileSync(target).includes(`\n${SIGNATURE}\n`))
      throw irreplaceable(file, "is one of the plan's own files");
  }
  writeAtomic(target, `${document}\n`);
}

function irreplaceable(file: string, why: string): Refusal {
  return new Refusal({
    kind: "usage",
    code: "invalid_out",
    message: `${file} ${why}, so the report cannot replace it.`,
    next: "Name another file with --out FILE, or print the report with --out -",
  });
}
