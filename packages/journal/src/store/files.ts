import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { errorCode, listDir } from "@dwp/io";

export const JOURNAL_FILE = "journal.ndjson";

const ARCHIVE_NAME = /^journal-archive-(\d{6,})-(\d{6,})\.ndjson$/;
const CHUNK_BYTES = 1 << 18;
/** Buffers are reused, because uncollected ones make each `fork` slower, and a lead forks all the time. */
const spareBuffers: Buffer[] = [];

export interface Archive {
  readonly file: string;
  readonly firstSeq: number;
  readonly lastSeq: number;
}

export interface OpenFile {
  readonly file: string;
  readonly fd: number;
}

export function isJournalFile(file: string): boolean {
  return file === JOURNAL_FILE || ARCHIVE_NAME.test(file);
}

export function archiveName(firstSeq: number, lastSeq: number): string {
  const [first, last] = [firstSeq, lastSeq].map((seq) => String(seq).padStart(6, "0"));
  return `journal-archive-${first}-${last}.ndjson`;
}

/** Oldest first. Every name starts at the plan's first seq, so only its last seq orders them. */
function listArchives(dir: string): Archive[] {
  return listDir(dir)
    .flatMap((file) => {
      const match = ARCHIVE_NAME.exec(file);
      return match ? [{ file, firstSeq: Number(match[1]), lastSeq: Number(match[2]) }] : [];
    })
    .sort((a, b) => a.lastSeq - b.lastSeq);
}

/** Runs `read` on the archives and then the live file, if there is one, all open at once. */
export function withJournalFiles<T>(dir: string, read: (files: OpenFile[], archives: Archive[]) => T): T {
  // The live file is opened first. If a roll happens meanwhile, its events are then read twice instead of being
  // missed.
  const files = openIfPresent(dir, JOURNAL_FILE);
  try {
    const archives = listArchives(dir);
    files.unshift(...archives.flatMap(({ file }) => openIfPresent(dir, file)));
    return read(files, archives);
  } finally {
    for (const { fd } of files) closeSync(fd);
  }
}

/** The bytes from `start` to `end`. Each chunk is valid only until the next one is asked for. */
export function* chunksOf(fd: number, start: number, end = Infinity): Generator<Buffer> {
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let position = start; position < end; ) {
      const length = readSync(fd, buffer, 0, Math.min(CHUNK_BYTES, end - position), position);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    spareBuffers.push(buffer);
  }
}

function openIfPresent(dir: string, file: string): OpenFile[] {
  try {
    return [{ file, fd: openSync(join(dir, file), "r") }];
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
}
