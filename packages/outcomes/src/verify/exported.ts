import { hashFile, isFile, resolveInside } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { EXPORT_MANIFEST, type ExportManifest, SNAPSHOT_FILE } from "@dwp/ledger/folder";
import { someOf } from "@dwp/wire";
import type { Finding } from "./finding.ts";

/** An export holds exactly what its manifest lists, until somebody goes on working in it. */
export function exportFindings({ dir, history }: Plan, { files, last_seq = 0 }: ExportManifest): Finding[] {
  if (history.head.lastSeq > last_seq) return [];
  const changed = Object.keys(files).filter((file) => {
    const path = resolveInside(dir, file);
    return file !== SNAPSHOT_FILE && !(path && isFile(path) && hashFile(path) === files[file]);
  });
  if (changed.length === 0) return [];
  return [
    {
      code: "export_changed",
      message: `Files that ${EXPORT_MANIFEST} lists are missing or changed: ${someOf(changed)}.`,
      next: "Export the plan again with `dwp ledger export`, and commit the whole folder.",
    },
  ];
}
