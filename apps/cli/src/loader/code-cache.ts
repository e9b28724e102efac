import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";

/** The commands that agents and hooks call all day. Each gets a file, since code costs time to load even if unused. */
const FREQUENT =
  /^(?:(?:hook|ledger|scheduler) [a-z][a-z-]*|status|next|start|done|verify|context|capacity)(?= |$)/;
/** The call that made a cache may have taken a short path. Each renewal adds what another call needed. */
const RENEWAL_MS = 600_000;
const DIGEST_BYTES = 32;
const WRITABLE_BY_OTHERS = 0o022;

export interface CodeCache {
  readonly code: Buffer | undefined;
  /** It is missing, unusable or old. */
  readonly isDue: boolean;
  save(code: Buffer): void;
}

/** Whatever goes wrong with a cache, the command runs without it. */
export function codeCacheFor(
  source: Buffer,
  words: readonly string[],
  { XDG_CACHE_HOME: caches = "", HOME: home = "" }: NodeJS.ProcessEnv,
): CodeCache | undefined {
  const command = FREQUENT.exec(words.join(" "))?.[0];
  // Not the temporary folder: a sandboxed agent can write there.
  const [base, folder] = isAbsolute(caches) ? [caches, "dwp"] : [home, ".cache/dwp"];
  if (!command || !isAbsolute(base)) return undefined;
  const path = join(base, folder, `${command.replace(" ", "-")}.v8`);

  // V8 itself compares only the source's length, and does not look for damage.
  const origin = createHash("sha256").update(`${process.version} ${process.arch}`).update(source);
  const digestOf = (code: Buffer): Buffer => origin.copy().update(code).digest();
  const found = attempt(() => read(path, digestOf));
  return {
    code: found?.code,
    isDue: !found || Date.now() - found.savedAt > RENEWAL_MS,
    save: (code) => attempt(() => write(base, path, Buffer.concat([digestOf(code), code]))),
  };
}

function read(
  path: string,
  digestOf: (code: Buffer) => Buffer,
): { code: Buffer; savedAt: number } | undefined {
  const stats = [statSync(path), statSync(dirname(path))] as const;
  if (stats.some(({ uid, mode }) => uid !== process.getuid?.() || mode & WRITABLE_BY_OTHERS))
    return undefined;
  const bytes = readFileSync(path);
  const code = bytes.subarray(DIGEST_BYTES);
  const isIntact = digestOf(code).equals(bytes.subarray(0, DIGEST_BYTES));
  return isIntact ? { code, savedAt: stats[0].mtimeMs } : undefined;
}

function write(base: string, path: string, bytes: Buffer): void {
  // Under sudo, the home folder may be another user's.
  if (statSync(base).uid !== process.getuid?.()) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, bytes, { flag: "wx", mode: 0o600 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
