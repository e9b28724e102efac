import {
  accessSync,
  constants,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explained } from "../files/errors.ts";
import { statOf } from "../files/read.ts";
import type { Checkout } from "./repository.ts";
import { gitBytes } from "./run.ts";

/** Runs git on the copy. Records go in and come out as Latin-1, which carries any file name unchanged. */
export type IndexGit = (args: readonly string[], records?: readonly string[]) => Promise<string>;

/** Settings under which git would trust a cache over the disk, or write beside the user's index. */
export const LOOK_AT_THE_DISK = [
  "core.trustctime=true",
  "core.checkStat=default",
  "core.ignoreStat=false",
  "core.untrackedCache=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "index.skipHash=true",
].flatMap((setting) => ["-c", setting]);

interface SavedIndex {
  readonly bytes: Buffer;
  readonly mtimeMs: number;
}

/** Lends a copy of an index, by default the user's: its file times spare us hashing what has not changed. */
export async function withScratchIndex<T>(
  checkout: Checkout,
  body: (run: IndexGit, save: () => SavedIndex | undefined) => Promise<T>,
  start: SavedIndex | undefined = readIndex(checkout.indexFile),
): Promise<T> {
  const dir = explained("write", tmpdir(), () => mkdtempSync(join(tmpdir(), "dwp-index-")));
  try {
    const env = { GIT_INDEX_FILE: join(dir, "index"), ...objectStore(checkout, dir) };
    if (start) explained("write", dir, () => writeIndex(env.GIT_INDEX_FILE, start));
    const run: IndexGit = async (args, records) => {
      const input = records && Buffer.from(records.map((record) => `${record}\0`).join(""), "latin1");
      return (await gitBytes(checkout.top, [...LOOK_AT_THE_DISK, ...args], { env, input })).toString(
        "latin1",
      );
    };
    const save = (): SavedIndex | undefined => {
      const copy = readIndex(env.GIT_INDEX_FILE);
      // It keeps the original's time, so that git goes on rereading every file that is newer than that.
      return copy && { ...copy, mtimeMs: start?.mtimeMs ?? copy.mtimeMs };
    };
    return await body(run, save);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function readIndex(path: string): SavedIndex | undefined {
  const stat = statOf(path);
  return stat && { mtimeMs: stat.mtimeMs, bytes: explained("read", path, () => readFileSync(path)) };
}

function writeIndex(path: string, { bytes, mtimeMs }: SavedIndex): void {
  writeFileSync(path, bytes);
  // Git rereads files that are as new as the index. A newer copy would hide a same-size edit in that second.
  const second = Math.floor(mtimeMs / 1000);
  utimesSync(path, second, second);
}

/** Agents' sandboxes make `.git` read-only. The id can still be computed, with objects that are thrown away. */
function objectStore({ objectsDir }: Checkout, scratch: string): NodeJS.ProcessEnv {
  try {
    accessSync(objectsDir, constants.W_OK);
    return {};
  } catch {
    const objects = join(scratch, "objects");
    mkdirSync(objects);
    return { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objectsDir) };
  }
}
