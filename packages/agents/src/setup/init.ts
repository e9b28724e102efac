import { type AddonKey, readConfig, setAddon } from "@dwp/config";
import { findRepositoryRoot } from "@dwp/io";
import { listPlans, plansDirOf } from "@dwp/ledger";
import { piecesOfAgent } from "./agent-files.ts";
import { AGENT_NAMES, setupOf } from "./agent-names.ts";
import { CONFIG, GITIGNORE } from "./base.ts";
import {
  addition,
  alters,
  applyAdditions,
  applyRemovals,
  type Change,
  isPresent,
  removal,
} from "./changes.ts";
import { commandLine, findLauncher, type Installation, type Launcher, PLAIN } from "./launcher.ts";
import { readOriginals } from "./originals.ts";
import type { Piece } from "./piece.ts";

export interface SetupRequest {
  /** Some of `AGENT_NAMES`. */
  readonly agents: readonly string[];
  /** To be enabled. */
  readonly addons?: readonly AddonKey[] | undefined;
  readonly warn?: ((message: string) => void) | undefined;
}

/** What `dwp init --json` prints. */
export interface SetupResult {
  readonly files: readonly {
    readonly path: string;
    readonly change: "created" | "updated" | "deleted" | "unchanged";
    readonly holds: string;
  }[];
  readonly notes: readonly string[];
  readonly next: string;
}

/** Writes the config, the ignore rule and each agent's files. If any file cannot be merged, it writes none. */
export async function setUpRepository(
  { agents, addons = [], warn }: SetupRequest,
  installation: Installation,
): Promise<SetupResult> {
  const root = findRepositoryRoot(installation.cwd);
  const launcher = agents.length > 0 ? await findLauncher(installation) : PLAIN;
  const pieces = [GITIGNORE, CONFIG, ...piecesOf(agents, launcher)];
  const changes = pieces.map((piece) => addition(root, piece));
  applyAdditions(root, changes);
  const { addons: settings, warnings } = readConfig({ repository: root });
  for (const { message } of warnings) warn?.(message);
  const enabled = addons.filter((addon) => !settings[addon].enabled);
  for (const addon of enabled) await setAddon(root, addon, { enabled: true });

  const notes = [
    ...enabled.map((addon) => `Enabled the addon ${addon}.`),
    ...changes.flatMap(({ remarks }) => remarks),
    ...(changes.some(alters) ? agents.map((agent) => setupOf(agent).toTrust) : []),
    ...(launcher[0] === "dwp"
      ? []
      : [
          `This dwp is not on PATH, so the files run ${commandLine(launcher)}. Before you commit them, put it on PATH and run init again.`,
        ]),
  ];
  return resultOf(changes, notes, hasPlans(installation) ? "dwp next" : "dwp new");
}

/** Takes out what `setUpRepository` added for these agents. With the last agent, the config and the ignore rule go too. */
export function removeSetup(
  agents: readonly string[],
  where: Pick<Installation, "cwd" | "env">,
): SetupResult {
  const root = findRepositoryRoot(where.cwd);
  const staying = piecesOf(
    AGENT_NAMES.filter((agent) => !agents.includes(agent) && isPresent(root, piecesOfAgent(agent, PLAIN)[0])),
    PLAIN,
  );
  const own = piecesOf(agents, PLAIN).filter(({ path }) => !staying.some((piece) => piece.path === path));
  // Without its ignore rule, the next `git add` would commit the plans.
  const keepsPlans = staying.length === 0 && hasPlans(where);
  const originals = readOriginals(root);
  const base = staying.length > 0 ? [] : keepsPlans ? [CONFIG] : [CONFIG, GITIGNORE];
  // The config and the ignore rule carry no mark, so only the record of originals shows that init wrote them.
  const changes = [...own, ...base.filter(({ path }) => path in originals)].map((piece) =>
    removal(root, piece),
  );
  applyRemovals(root, changes);
  const notes = keepsPlans ? ["Your plans were kept, and so was the rule that keeps them out of git."] : [];
  return resultOf(changes.filter(alters), notes, "dwp init sets it up again");
}

/** A file that two agents share comes once. */
function piecesOf(agents: readonly string[], launcher: Launcher): Piece[] {
  const pieces = agents.flatMap((agent) => piecesOfAgent(agent, launcher));
  return [...new Map(pieces.map((piece) => [piece.path, piece])).values()];
}

function hasPlans({ cwd, env }: Pick<Installation, "cwd" | "env">): boolean {
  return listPlans(plansDirOf(cwd, env)).length > 0;
}

function resultOf(changes: readonly Change[], notes: readonly string[], next: string): SetupResult {
  const files = changes.map((change) => ({
    path: change.piece.path,
    change: wordFor(change),
    holds: change.piece.holds,
  }));
  return { files, notes, next };
}

function wordFor({ before, after }: Change): SetupResult["files"][number]["change"] {
  if (before === after) return "unchanged";
  if (before === null) return "created";
  return after === null ? "deleted" : "updated";
}
