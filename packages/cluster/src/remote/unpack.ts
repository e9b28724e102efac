import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate as yieldToHeartbeat } from "node:timers/promises";
import { explained, type HeldLock, hashFile, isFile, resolveInside, writeAtomic } from "@dwp/io";
import { isJournalFile } from "@dwp/journal";
import { openPlan } from "@dwp/ledger";
import { EXPORT_MANIFEST, EXPORT_SCHEMA, type ExportManifest, HANDOFF_DIR } from "@dwp/ledger/folder";
import { isPlanFileName } from "@dwp/outcomes";
import { prettyJson, sha256 } from "@dwp/wire";
import { badPublication, type Publication, publishedFiles, readBlobs } from "./publication.ts";
import { filesToPublish, type Synced, stampOf } from "./synced.ts";

export interface Unpacking {
  readonly dir: string;
  readonly root: string;
  readonly publication: Publication;
  /** The blob of each published file. */
  readonly files: ReadonlyMap<string, string>;
  readonly synced: Synced | undefined;
  /** The journal here holds events that give way, and with them goes every file that was not published. */
  readonly isDiverged: boolean;
  /** Where a file goes that would be lost otherwise. */
  readonly aside: string;
  /** The plan lock. */
  readonly lock: HeldLock;
}

export function assertInside(dir: string, files: Iterable<string>): void {
  for (const file of files) {
    if (!file.split("/").every(isPlanFileName) || !resolveInside(dir, file))
      throw badPublication(`${file} is no place for a file of the plan`);
  }
}

/** Makes the folder's records those of the publication, and gives their stamps. */
export async function unpackPlan(unpacking: Unpacking): Promise<Synced["stamps"]> {
  const { dir, root, publication, files, synced, isDiverged, lock } = unpacking;
  const before = synced ? await publishedFiles(root, synced.commit) : new Map<string, string>();
  const isSettled = (file: string): boolean =>
    !isDiverged && !isJournalFile(file) && before.get(file) === files.get(file) && isFile(join(dir, file));
  const stamps = Object.fromEntries(
    [...files.keys()].filter(isSettled).map((file) => [file, synced?.stamps[file] ?? ""]),
  );

  // The journal goes last, so that a pull that is cut short leaves no event without its log.
  const wanted = [...files.keys()]
    .filter((file) => !isSettled(file))
    .sort((a, b) => Number(isJournalFile(a)) - Number(isJournalFile(b)));
  const contents = await readBlobs(
    root,
    wanted.map((file) => files.get(file) as string),
  );
  for (const [index, file] of wanted.entries()) {
    lock.assertHeld();
    place(unpacking, file, contents[index] as Buffer);
    stamps[file] = stampOf(dir, file);
    await yieldToHeartbeat();
  }
  lock.assertHeld();
  // A file that was never published counts as settled, and stays.
  for (const file of filesToPublish(dir).filter((file) => !files.has(file) && !isSettled(file))) {
    keepAside(unpacking, file);
    rmSync(join(dir, file));
  }
  noteRedactions(dir, publication);
  return stamps;
}

function place(unpacking: Unpacking, file: string, content: Buffer): void {
  const path = join(unpacking.dir, file);
  if (isFile(path)) {
    // The machine that wrote a log keeps it unredacted.
    if ([sha256(content), unpacking.publication.redacted[file]].includes(hashFile(path))) return;
    keepAside(unpacking, file);
  }
  const isOwnerOnly = file.startsWith(`${HANDOFF_DIR}/`);
  writeAtomic(path, content, { mode: isOwnerOnly ? 0o600 : undefined });
  if (isOwnerOnly) chmodSync(dirname(path), 0o700);
}

function keepAside({ dir, synced, isDiverged, aside }: Unpacking, file: string): void {
  const isPublished = isJournalFile(file) ? !isDiverged : synced?.stamps[file] === stampOf(dir, file);
  if (isPublished) return;
  const copy = join(aside, file);
  explained("write", copy, () => {
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(join(dir, file), copy);
  });
}

/** As in an export, the manifest lets `complete` and `verify` tell a redacted log from an edited one. */
function noteRedactions(dir: string, { plan, redacted }: Publication): void {
  const copies = Object.keys(redacted).filter((file) => resolveInside(dir, file) && isFile(join(dir, file)));
  if (copies.length === 0) return;
  const manifest: ExportManifest = {
    schema: EXPORT_SCHEMA,
    plan,
    contract_id: openPlan({ dir }).contractId,
    exported_by: "dwp plans pull",
    files: Object.fromEntries(copies.map((file) => [file, hashFile(join(dir, file))])),
    redacted,
  };
  writeAtomic(join(dir, EXPORT_MANIFEST), prettyJson(manifest));
}
