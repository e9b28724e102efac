import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listDir } from "@dwp/io";
import { isJournalFile } from "@dwp/journal";
import { readBlobs } from "./publication.ts";

/** How this folder's journal stands to a published one. */
export interface Comparison {
  readonly onlyHere: number;
  readonly onlyThere: number;
  readonly shared: number;
}

/** Compares events, not files, since either side may have rolled its journal. */
export async function compareJournals(
  { dir, root }: { dir: string; root: string },
  published: ReadonlyMap<string, string>,
): Promise<Comparison> {
  const blobs = [...published].flatMap(([file, blob]) => (isJournalFile(file) ? blob : []));
  const there = eventsIn(await readBlobs(root, blobs));
  const here = eventsIn(
    listDir(dir)
      .filter(isJournalFile)
      .map((file) => readFileSync(join(dir, file))),
  );
  const shared = [...here].filter((line) => there.has(line)).length;
  return { onlyHere: here.size - shared, onlyThere: there.size - shared, shared };
}

/** A torn line is no event. */
function eventsIn(journals: readonly Buffer[]): Set<string> {
  const lines = journals.flatMap((bytes) => bytes.toString().split("\n")).map((line) => line.trim());
  return new Set(lines.filter((line) => line.endsWith("}")));
}
