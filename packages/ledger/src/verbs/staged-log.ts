import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hashFile, syncDirectory } from "@dwp/io";
import { sweepTemporaries } from "@dwp/io/internal";
import type { Plan } from "../plans/open.ts";

/** A log's name holds its event's seq, which is known only once the check has ended and the lock is held. */
export interface StagedLog {
  /** Where to write it meanwhile. */
  readonly path: string;
  /** The SHA-256 of what was written. Hashing a long log belongs outside the lock, so call this first. */
  digest(): string;
  /** Names it `gates/<folder>/<seq>-<slug>.log`, and gives that plan-relative path. */
  keep(seq: number, slug: string): string;
}

/** The log is deleted afterwards unless `use` kept it. */
export async function withStagedLog<T>(
  plan: Plan,
  folder: string,
  use: (log: StagedLog) => Promise<T>,
): Promise<T> {
  const path = join(plan.dir, "gates", folder, `.tmp-${randomUUID()}`);
  mkdirSync(dirname(path), { recursive: true });
  sweepTemporaries(dirname(path));
  const keep = (seq: number, slug: string): string => {
    const kept = `gates/${folder}/${String(seq).padStart(3, "0")}-${slug}.log`;
    renameSync(path, join(plan.dir, kept));
    syncDirectory(dirname(path));
    return kept;
  };
  try {
    return await use({ path, digest: () => hashFile(path), keep });
  } finally {
    rmSync(path, { force: true });
  }
}

export function logSlug(command: string): string {
  return (
    command
      .replace(/[^A-Za-z0-9._-]+/g, "-")
      .slice(0, 40)
      .replace(/^-+|-+$/g, "") || "gate"
  );
}
