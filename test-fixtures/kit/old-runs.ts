import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Sandbox, scratchDir, WORKSPACE } from "./sandbox.ts";

export const OLD_PLAN = "PLAN_001_upgrade_plan";

export type Scene = "parked" | "crashed-at-work" | "crashed-at-landing";

export interface OldRun {
  readonly repo: Sandbox;
  /** For every `dwp` that works on it. */
  readonly env: { readonly XDG_STATE_HOME: string };
  /** Where release 0.1 keeps a task's linked worktree. */
  lanePath(task: string): string;
}

interface Entry {
  readonly path: string;
  readonly mode: number;
  /** Latin-1. A folder has none. */
  readonly text?: string;
}

const MADE_IN = "/tmp/dwp-fixture";
/** The files that say where things are, and on which host. No digest covers them. */
const LOCATES =
  /\/(\.git|gitdir|(run|agent|supervisor|leases)\.json)$|\/\.lead\/holds\/|\/handoff\/.*\.json$/;

/** Unpacks a run that release 0.1 left, as if it had been left here. `data/runs-0.1/README.md` describes the scenes. */
export function restoreOldRun(scene: Scene): OldRun {
  const repo = new Sandbox();
  const state = scratchDir();
  const shelf = shelfOf(state, repo.root);
  const relocate = (text: string): string =>
    text
      .replaceAll(shelfOf(`${MADE_IN}/state`, `${MADE_IN}/repo`), shelf)
      .replaceAll(`${MADE_IN}/state`, state)
      .replaceAll(`${MADE_IN}/repo`, repo.root)
      .replaceAll('"fixture-host"', JSON.stringify(hostname()));

  const archive = readFileSync(join(WORKSPACE, `test-fixtures/data/runs-0.1/${scene}.json.gz`));
  const entries: Entry[] = JSON.parse(gunzipSync(archive).toString());
  const anHourAgo = new Date(Date.now() - 3_600_000);
  const checkouts = [repo];
  for (const { path, mode, text } of entries) {
    const to = relocate(`${MADE_IN}/${path}`);
    if (text === undefined) {
      mkdirSync(to, { recursive: true, mode });
      continue;
    }
    writeFileSync(to, LOCATES.test(path) ? relocate(text) : Buffer.from(text, "latin1"), { mode });
    utimesSync(to, anHourAgo, anHourAgo);
    if (path.endsWith("/.git")) checkouts.push(new Sandbox(join(to, "..")));
  }
  // An index holds the times and inodes of the files as they were made.
  for (const checkout of checkouts) checkout.git("update-index", "-q", "--refresh");
  return { repo, env: { XDG_STATE_HOME: state }, lanePath: (task) => join(shelf, OLD_PLAN, task) };
}

/** The rule of release 0.1, whatever later ones do. */
function shelfOf(state: string, root: string): string {
  return join(state, "dwp/worktrees", createHash("sha256").update(root).digest("hex").slice(0, 12));
}
