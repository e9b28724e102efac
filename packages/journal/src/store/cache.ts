import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { sha256 } from "@dwp/wire";

/** Derived data: deleting this folder of a plan changes no answer. */
export const CACHE_DIR = ".cache";

const DIGEST_LENGTH = 64;

/** What `writeCached` saved under this name, unless it is missing or damaged. */
export function readCached<T>(planDir: string, name: string): T | undefined {
  try {
    const bytes = readFileSync(join(planDir, CACHE_DIR, name));
    const body = bytes.subarray(DIGEST_LENGTH);
    return sha256(body) === bytes.toString("latin1", 0, DIGEST_LENGTH) ? deserialize(body) : undefined;
  } catch {
    return undefined;
  }
}

export function listCached(planDir: string): string[] {
  try {
    return readdirSync(join(planDir, CACHE_DIR));
  } catch {
    return [];
  }
}

export function writeCached<T>(planDir: string, name: string, value: T): void {
  const path = join(planDir, CACHE_DIR, name);
  const temporary = `${path}.${process.pid}`;
  const body = serialize(value);
  try {
    mkdirSync(dirname(path), { recursive: true });
    // Not synced: a file cut short by a crash fails its own digest and is rebuilt.
    writeFileSync(temporary, Buffer.concat([Buffer.from(sha256(body)), body]));
    renameSync(temporary, path);
  } catch {
    // A full or read-only disk must not stop a reader.
    rmSync(temporary, { force: true });
  }
}
