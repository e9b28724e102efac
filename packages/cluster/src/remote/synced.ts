/* What a plan folder last pushed to a remote or pulled from it, so that the next exchange handles only what changed. */
import { mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { explained, listDir, readText, withLock, writeAtomic } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import type { PlanRef } from "@dwp/ledger";
import { listPlanFiles } from "@dwp/outcomes";
import { pastSilentMembers } from "@dwp/succession/internal";
import { unlessRefused } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Remote } from "./git-remote.ts";
import { objectId, type Publication, publicationSchema } from "./publication.ts";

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

const isStored = lazyGuard<Synced>(() =>
  z.object({
    schema: z.literal(SCHEMA),
    commit: objectId(),
    publication: publicationSchema(),
    stamps: z.record(z.string(), z.string()),
  }),
);

export function filesToPublish(dir: string): string[] {
  return listPlanFiles(dir).filter((file) => !PROCESS_NOTE.test(file));
}

export function stampOf(dir: string, file: string): string {
  const stats = statSync(join(dir, file), { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
}

/** A damaged file counts as absent: the next exchange then handles everything, and writes it anew. */
export async function readSynced(dir: string, remote: Remote): Promise<Synced | undefined> {
  const path = pathOf(dir, remote);
  const synced = parseIfValid(unlessRefused(() => readText(path)) ?? "", isStored);
  // The folder may have been copied here from another clone.
  const isKnown = synced && (await tryGit(remote.root, ["cat-file", "-t", synced.commit]));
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
