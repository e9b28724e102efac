/* What a plan folder last pushed to a remote or pulled from it, so that the next exchange handles only what changed. */
import { mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { explained, isFile, listDir, readText, withLock, writeAtomic } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import type { PlanRef } from "@dwp/ledger";
import { listPlanFiles } from "@dwp/outcomes";
import { pastSilentMembers } from "@dwp/succession/internal";
import type { Remote } from "./git-remote.ts";
import type { Publication } from "./publication.ts";

const FOLDER = ".remote";
const SCHEMA = "dwp/synced/v1";
/** A pid means nothing on another machine. */
const PROCESS_NOTE = /^analysis_results\/delegations\/[^/]+\/(agent|supervisor)\.json$/;

export interface Synced {
  readonly commit: string;
  readonly publication: Publication;
  /** By file, its `stampOf` when it was last as that commit has it. */
  readonly stamps: Readonly<Record<string, string>>;
}

export function filesToPublish(dir: string): string[] {
  return listPlanFiles(dir).filter((file) => !PROCESS_NOTE.test(file));
}

export function stampOf(dir: string, file: string): string {
  const stats = statSync(join(dir, file), { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
}

export async function readSynced(dir: string, remote: Remote): Promise<Synced | undefined> {
  const path = pathOf(dir, remote);
  if (!isFile(path)) return undefined;
  const { schema, ...synced } = JSON.parse(readText(path));
  // The folder may have been copied here from another clone.
  const isKnown = schema === SCHEMA && (await tryGit(remote.root, ["cat-file", "-t", synced.commit]));
  return isKnown ? synced : undefined;
}

/** The remotes with which this folder has exchanged the plan. */
export function knownRemotes(dir: string): string[] {
  const names = listDir(join(dir, FOLDER)).filter((name) => name.endsWith(".json"));
  return names.map((name) => decodeURIComponent(basename(name, ".json")));
}

export function writeSynced(dir: string, remote: Remote, synced: Synced): void {
  writeAtomic(pathOf(dir, remote), JSON.stringify({ schema: SCHEMA, ...synced }));
}

/** Pushes and pulls take turns under a lock of their own, so that a slow network never keeps a writer waiting. */
export function inTurn<T>({ dir, force, warn, caller }: PlanRef, body: () => Promise<T>): Promise<T> {
  const folder = join(dir, FOLDER);
  explained("write", folder, () => mkdirSync(folder, { recursive: true }));
  // A lead does not wait for its predecessor, which may be suspended. The remote's ref keeps the two apart.
  const isLead = caller?.epoch !== undefined;
  return withLock(
    join(folder, "lock"),
    pastSilentMembers(dir, { waitSeconds: 300, force: force || isLead, onRecovered: warn }),
    body,
  );
}

function pathOf(dir: string, { name }: Remote): string {
  return join(dir, FOLDER, `${encodeURIComponent(name)}.json`);
}
