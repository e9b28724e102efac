import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { explained, hashFile, isDirectory, listDir, resolveInside, writeAtomic } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import type { Entry } from "@dwp/journal";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import {
  EXPORT_MANIFEST,
  EXPORT_SCHEMA,
  type ExportManifest,
  findEvidenceInside,
  folderRefusal,
  readExportManifest,
} from "@dwp/ledger/folder";
import { withLockOf } from "@dwp/ledger/internal";
import { assertUndamaged, envOf } from "@dwp/ledger/rules";
import { orThrow, prettyJson, Refusal, someOf } from "@dwp/wire";
import { listPlanFiles } from "./plan-files.ts";
import { screenPlanFile } from "./screen.ts";

/** Digests cover these bytes, so git must neither leave a file out nor convert one. */
const GIT_SETTINGS: Readonly<Record<string, string>> = {
  ".gitignore": "!*\n/.cache/\n/.lead/\n/.ledger.lock/\n",
  ".gitattributes": "* -text -filter -ident -working-tree-encoding\n",
};

/** The standard's value, for a v7 plan too. */
const EXPORTER = "dwp-ledger/6.0";

export interface Exported {
  readonly files: readonly string[];
  readonly redacted: readonly string[];
  /** Cited files that do not exist, or lie outside the plan and its repository. */
  readonly missingEvidence: readonly string[];
}

/** Writes a secret-screened copy of the whole plan into `dest`, which is empty or an earlier export of it. */
export async function exportPlan(ref: PlanRef, destination: string): Promise<Exported> {
  const dest = resolve(destination);
  orThrow(folderRefusal(ref.dir));
  const exported = await withLockOf(ref, () => writeExport(ref, dest));

  if (exported.redacted.length > 0) ref.warn?.(`Secrets were redacted from ${someOf(exported.redacted)}.`);
  if (exported.missingEvidence.length > 0)
    ref.warn?.(`Cited evidence is missing or outside the repository: ${someOf(exported.missingEvidence)}.`);
  if (await tryGit(dest, ["check-ignore", EXPORT_MANIFEST]))
    ref.warn?.(`git ignores ${destination}; to commit the export, choose another folder.`);
  return exported;
}

function writeExport(ref: PlanRef, dest: string): Exported {
  const pointers = new Set<string>();
  const visit = ({ event }: Entry): void => {
    if ("evidence_path" in event && event.evidence_path) pointers.add(event.evidence_path);
  };
  const plan = openPlan(ref, { visit });
  assertUndamaged(plan.history);
  const earlier = earlierExport(plan, dest);
  const { sources, missingEvidence } = sourcesOf(plan, pointers);
  // Everything is screened before anything is written, so that a refusal leaves nothing behind.
  const screened = new Map(
    [...sources].map(([file, path]) => [file, screenPlanFile(path, file, envOf(ref))]),
  );

  const header = {
    schema: EXPORT_SCHEMA,
    plan: plan.contract.plan,
    contract_id: plan.contractId,
    exported_by: EXPORTER,
  };
  const writeManifest = (manifest: ExportManifest): void =>
    writeAtomic(join(dest, EXPORT_MANIFEST), prettyJson(manifest).trimEnd());
  // Claimed first, so that an export that is cut short fails `verify` and can be run again.
  const claimed = [...Object.keys(earlier?.files ?? {}), ...sources.keys()];
  writeManifest({
    ...header,
    last_seq: plan.history.head.lastSeq,
    files: Object.fromEntries(claimed.map((file) => [file, ""])),
  });
  for (const file of claimed) rmSync(placeOf(dest, file), { force: true });

  const files: Record<string, string> = {};
  const redacted: Record<string, string> = { ...readExportManifest(plan.dir)?.redacted };
  for (const [file, source] of sources) {
    const [path, content] = [placeOf(dest, file), screened.get(file)];
    if (content) redacted[file] ??= hashFile(source);
    if (content) writeAtomic(path, content);
    else copyTo(source, path);
    files[file] = hashFile(path);
  }
  for (const [file, content] of Object.entries(GIT_SETTINGS)) writeAtomic(join(dest, file), content);
  const missing_evidence = missingEvidence.length > 0 ? missingEvidence : undefined;
  writeManifest({ ...header, last_seq: plan.history.head.lastSeq, files, redacted, missing_evidence });
  return { files: Object.keys(files), redacted: Object.keys(redacted), missingEvidence };
}

/** Cited files of the repository come along under their own paths, where a reader looks first. */
function sourcesOf(
  plan: Plan,
  pointers: Iterable<string>,
): { sources: Map<string, string>; missingEvidence: string[] } {
  const sources = new Map(listPlanFiles(plan.dir).map((file) => [file, join(plan.dir, file)]));
  const missingEvidence: string[] = [];
  for (const pointer of [...pointers].filter((pointer) => !sources.has(pointer)).sort()) {
    const path = findEvidenceInside(plan, pointer);
    const base = path && (resolveInside(plan.dir, path) ? plan.dir : plan.root);
    const file = path && base && relative(resolveInside(base, ".") as string, path);
    if (!path || !file || /(^|\/)\.(git|env)/.test(file)) missingEvidence.push(pointer);
    else if (!sources.has(file)) sources.set(file, path);
  }
  return { sources, missingEvidence };
}

function earlierExport(plan: Plan, dest: string): ExportManifest | undefined {
  if (resolveInside(plan.dir, dest)) throw badDestination(`${dest} is inside the plan's own folder`);
  const earlier = readExportManifest(dest);
  if (earlier?.plan === plan.contract.plan || !isDirectory(dest) || listDir(dest).length === 0)
    return earlier;
  throw badDestination(`${dest} is neither empty nor an earlier export of ${plan.contract.plan}`);
}

function placeOf(dest: string, file: string): string {
  if (resolveInside(dest, dirname(file))) return join(dest, file);
  throw badDestination(`${file} would land outside ${dest}`);
}

function copyTo(source: string, path: string): void {
  explained("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    copyFileSync(source, path);
  });
}

function badDestination(fault: string): Refusal {
  return new Refusal({
    code: "bad_destination",
    message: `${fault}.`,
    next: "Pass --dest with a new folder.",
  });
}
