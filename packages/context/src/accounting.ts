import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Task } from "@dwp/contract";
import { isFile } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { type RecordedQuantities, recordedQuantities, resourceFold } from "@dwp/resources";
import { prettyJson } from "@dwp/wire";
import { deriveManifest } from "./manifest.ts";

export interface Accounting extends RecordedQuantities {
  readonly instruction_bytes: { readonly source: "measured"; readonly bytes: Record<string, number | null> };
  readonly never: string;
}

/**
 * The four quantities, kept apart. `bundles` are further instruction files to measure, relative to `cwd`.
 * The plan must have been opened with `contextFold` and `resourceFold`.
 */
export async function accountingOf(
  plan: Plan,
  { bundles = [], cwd = "." }: { bundles?: readonly string[]; cwd?: string } = {},
): Promise<Accounting> {
  const manifest = await deriveManifest(plan, (plan.contract.tasks[0] as Task).id);
  const bytes = {
    ...Object.fromEntries(bundles.map((path) => [path, sizeOf(resolve(cwd, path))])),
    manifest_json: Buffer.byteLength(prettyJson(manifest).trimEnd()),
  };
  return {
    instruction_bytes: { source: "measured", bytes },
    ...recordedQuantities(plan.history.stateOf(resourceFold)),
    never: "Bytes are never converted into tokens or money, and a missing quantity is never estimated.",
  };
}

function sizeOf(path: string): number | null {
  return isFile(path) ? statSync(path).size : null;
}
