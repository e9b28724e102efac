import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inject } from "vitest";

const SCRIPT = fileURLToPath(new URL("../../apps/cli/scripts/bundle.js", import.meta.url));
const PATIENCE_MS = 110_000;

/** Bundles the CLI from the sources, once in a run: the first test file to ask does it, and the others wait. */
export function bundleCli(): void {
  const folder = join(inject("runFolder"), "bundle");
  const errors = join(folder, "errors");
  // Only the caller that made the folder gets its name back.
  if (mkdirSync(folder, { recursive: true })) {
    const { status, stderr } = spawnSync(process.execPath, [SCRIPT], { encoding: "utf8" });
    writeFileSync(`${errors}.new`, status === 0 ? "" : `The CLI could not be bundled.\n${stderr}`);
    renameSync(`${errors}.new`, errors);
  }
  for (const due = Date.now() + PATIENCE_MS; !existsSync(errors) && Date.now() < due; )
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  const failure = readFileSync(errors, "utf8");
  if (failure) throw new Error(failure);
}
