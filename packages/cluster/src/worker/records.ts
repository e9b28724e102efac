/* A worker's own copies of the published records. It never writes the clone's plan folder, which may be a standby's. */

import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openWithDelegations } from "@dwp/delegation";
import { explained, listDir } from "@dwp/io";
import { git } from "@dwp/io/git";
import { isProcessAlive } from "@dwp/io/process";
import type { Plan } from "@dwp/ledger";
import { Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { fetchRef, type Remote, recordsRef, trackingRef } from "../remote/git-remote.ts";
import { type Publication, publishedFiles, readBlobs, readPublication } from "../remote/publication.ts";
import { assertInside } from "../remote/unpack.ts";

const COPY = /^\.worker-(\d+)-/;
/** The bulk of the records, which no agent needs. */
const LOGS = /^(gates|analysis_results\/delegations)\//;

/** Fetches the plan as it stands now, with the folder of one run. Call `dropCopy` when done with it. */
export async function fetchCopy(remote: Remote, name: string, run?: string): Promise<Plan> {
  const { root } = remote;
  const files = await fetchListing(remote, name);
  const wanted = [...files].filter(
    ([file]) => !LOGS.test(file) || file.startsWith(`analysis_results/delegations/${run}/`),
  );
  const contents = await readBlobs(
    root,
    wanted.map(([, blob]) => blob),
  );

  // Two levels below `.dwp`, as any plan is, so that an agent's `dwp` finds the repository from it.
  const dir = join(root, ".dwp", `.worker-${process.pid}-${randomUUID().slice(0, 8)}`, name);
  assertInside(dir, files.keys());
  explained("write", dir, () => {
    // It holds packets, which only their owner may read.
    mkdirSync(dirname(dirname(dir)), { recursive: true });
    mkdirSync(dirname(dir), { mode: 0o700 });
    for (const [index, [file]] of wanted.entries()) {
      mkdirSync(dirname(join(dir, file)), { recursive: true });
      writeFileSync(join(dir, file), contents[index] as Buffer);
    }
  });
  return openWithDelegations({ dir });
}

/** The publication that was last copied. */
export function copiedPublication(remote: Remote, plan: string): Promise<Publication> {
  return readPublication(remote.root, copiedRef(remote, plan));
}

export function dropCopy({ dir }: Plan): void {
  rmSync(dirname(dir), { recursive: true, force: true });
}

/** Removes the copies of this process, and those that dead workers left. */
export function dropCopies(root: string): void {
  for (const name of listDir(join(root, ".dwp"))) {
    const pid = Number(COPY.exec(name)?.[1]);
    if (pid === process.pid || (pid && !isProcessAlive(pid)))
      rmSync(join(root, ".dwp", name), { recursive: true, force: true });
  }
}

async function fetchListing(remote: Remote, plan: string): Promise<Map<string, string>> {
  const own = trackingRef(remote, `copies/${randomUUID()}`);
  const commit = await fetchRef(remote, recordsRef(plan), own);
  if (commit === undefined) {
    throw new Refusal({
      code: "not_published",
      message: `${plan} has not been published to ${remote.name}.`,
      next: `Start its lead first: dwp run --remote ${shellWord(remote.name)} --store etcd://HOST:PORT`,
    });
  }
  // Jobs fetch side by side, each to a ref of its own. One that stays spares the next fetch what this one brought.
  const input = `update ${copiedRef(remote, plan)} ${commit}\ndelete ${own}\n`;
  await git(remote.root, ["update-ref", "--stdin"], { input });
  return publishedFiles(remote.root, commit);
}

const copiedRef = (remote: Remote, plan: string): string => trackingRef(remote, `copies/${plan}`);
