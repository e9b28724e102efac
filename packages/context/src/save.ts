import type { Plan } from "@dwp/ledger";
import { writeReport } from "@dwp/ledger/internal";
import { MARKDOWN_TITLE } from "./markdown.ts";

/** Writes a rendered manifest. Inside the plan it replaces an earlier manifest and nothing else. */
export function saveManifest(plan: Plan, path: string, text: string): void {
  writeReport(plan, path, text, isManifest);
}

function isManifest(text: string): boolean {
  return text.startsWith(MARKDOWN_TITLE) || /^ {2}"derived_by": "dwp context_manifest\.py",$/m.test(text);
}
