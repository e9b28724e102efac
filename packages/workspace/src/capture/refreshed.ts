/* What commands, and no agent, have written in a workspace for checks. */

import { changesBetween } from "../git/changes.ts";
import { shown } from "../git/names.ts";
import { preparedOf } from "../prepare/prepared.ts";
import { type Note, noteOf, type Workspace } from "../workspace.ts";
import { commitFiles } from "./capture.ts";
import type { CaptureTerms } from "./terms.ts";

export type RefreshTerms = Pick<CaptureTerms, "inScope" | "isOutput" | "takesLeftover" | "env">;

/** A commit, on no branch, of the files that pass the terms. `files` are those in which it differs from the checkout's. */
export async function commitRefreshed(
  workspace: Workspace,
  terms: RefreshTerms,
): Promise<{ commit: string; files: string[] }> {
  const { repository } = workspace;
  const { work: base, ready_at: readyAt } = noteOf(workspace) as Note;
  const place = { base, parents: [base], readyAt };
  const { commit } = await commitFiles(workspace, place, { ...terms, message: "Refresh\n" });
  const changes = await changesBetween(repository, base, commit);
  return { commit, files: changes.map(({ name }) => shown(repository, name)) };
}

/** The files that `setup` changed, or made where git sees them. */
export function leftoverNamesOf(workspace: Workspace): readonly string[] {
  return preparedOf(workspace)?.leftovers ?? [];
}
