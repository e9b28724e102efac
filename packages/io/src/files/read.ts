import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { byCodePoint, type JsonDocument, orThrow, parseDocument, Refusal } from "@dwp/wire";
import { errorCode, explained, isAbsence } from "./errors.ts";

const MAX_TEXT_BYTES = 16 * 1024 * 1024;

/** A UTF-8 file of at most 16 MiB, without its BOM. */
export function readText(path: string): string {
  const bytes = explained("read", path, () => {
    assertFits(statSync(path).size, path);
    return readFileSync(path);
  });
  return decoded(bytes, path);
}

/** `readJsonFile` for a flag whose value is `-`. */
export async function readJsonStdin(): Promise<JsonDocument> {
  return orThrow(parseDocument(await readStdin(), "stdin"));
}

/** `readText` for a flag whose value is `-`. */
export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    assertFits(size, "stdin");
    chunks.push(chunk);
  }
  return decoded(Buffer.concat(chunks), "stdin");
}

function assertFits(size: number, path: string): void {
  if (size <= MAX_TEXT_BYTES) return;
  throw new Refusal({
    code: "limit_exceeded",
    message: `${path} is larger than the limit of 16 MiB.`,
    next: "Make it smaller and try again.",
  });
}

function decoded(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Refusal({
      code: "invalid_encoding",
      message: `${path} is not UTF-8 text; it may be in another encoding, such as UTF-16 or Latin-1.`,
      next: "Save it as UTF-8 and try again.",
      cause,
    });
  }
}

export function readJsonFile(path: string): JsonDocument {
  return orThrow(parseDocument(readText(path), path));
}

/** The last bytes of a file of any size. */
export function readTail(path: string, maxBytes: number): Buffer {
  return explained("read", path, () => {
    const fd = openSync(path, "r");
    try {
      const { size } = fstatSync(fd);
      const tail = Buffer.allocUnsafe(Math.min(size, maxBytes));
      return tail.subarray(0, readSync(fd, tail, 0, tail.length, size - tail.length));
    } finally {
      closeSync(fd);
    }
  });
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

/** A file that this user may execute. */
export function isProgram(path: string): boolean {
  if (!isFile(path)) return false;
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function isDirectory(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** Names in code-point order; none if the folder is absent. */
export function listDir(path: string): string[] {
  return explained("read", path, () => {
    try {
      return readdirSync(path).sort(byCodePoint);
    } catch (error) {
      if (isAbsence(error)) return [];
      throw error;
    }
  });
}

/** Where `path` really leads from `base`, if that is `base` or below it. It need not exist yet. */
export function resolveInside(base: string, path: string): string | undefined {
  try {
    const real = realPathOf(resolve(base, path));
    const way = relative(realPathOf(resolve(base)), real);
    return way === ".." || way.startsWith("../") || isAbsolute(way) ? undefined : real;
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

export function statOf(path: string, stat: typeof statSync = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!isAbsence(error)) throw error;
  }
  const parent = realPathOf(dirname(path));
  // A write through a dangling link lands at its target.
  if (statOf(path, lstatSync)?.isSymbolicLink()) return realPathOf(resolve(parent, readlinkSync(path)));
  return join(parent, basename(path));
}
