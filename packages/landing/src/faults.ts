/* Work that does not fit the branch as it is now: whose it is, and how it is left for the next run. */

import { redactSecrets } from "@dwp/io";
import type { EventDraft } from "@dwp/journal";
import { type FailedLanding, landingFailed, personActor, transact } from "@dwp/ledger/internal";
import { Refusal, someOf } from "@dwp/wire";
import { cutToEnd } from "@dwp/wire/internal";
import { branchOf, type NewBase, pathsBetween, type Replayed } from "@dwp/workspace/internal";
import type { Landing } from "./request.ts";
import type { Piece } from "./result.ts";

/** With no task, a commit of the person's own is at fault. */
export type Fault = Omit<FailedLanding["faults"][number], "task"> & { readonly task: string | undefined };

export type Step = Replayed<Piece>;

const DETAIL_KEPT = 3000;
const LINES_SHOWN = 15;

/** Each file goes to the first task that does not apply to it, else to the last that changed it. */
export async function faultsOfConflicts(
  { repository }: Landing,
  { pieces, steps, onto }: { pieces: readonly Piece[]; steps: readonly Step[]; onto: string },
  conflicts: readonly string[],
): Promise<Fault[]> {
  const changers = new Map<string, Piece>();
  for (const piece of pieces)
    for (const commit of piece.commits)
      for (const path of await pathsBetween(repository, `${commit}^`, commit)) changers.set(path, piece);
  const byTask = new Map<string | undefined, string[]>();
  for (const path of conflicts) {
    const { task } = steps.find((step) => step.conflicts.includes(path))?.patch ?? changers.get(path) ?? {};
    byTask.set(task, [...(byTask.get(task) ?? []), path]);
  }
  return Array.from(byTask, ([task, paths]) => ({
    task,
    cause: `It conflicts with what ${onto} has gained, in ${someOf(paths)}.`,
    conflicts: paths,
  }));
}

/** Records the faults for the next run, and gives the refusal that tells the person. */
export async function leaveForNextRun(
  landing: Landing,
  { onto, base }: { onto: string; base: NewBase },
  found: readonly Fault[],
): Promise<Refusal> {
  const { plan, ref, request, result } = landing;
  const clean = (text: string): string => redactSecrets(text, ref.env);
  const faults = found.map(({ cause, detail, ...fault }) => ({
    ...fault,
    cause: clean(cause),
    detail: detail && cutToEnd(clean(detail), DETAIL_KEPT),
  }));
  const ofTasks = faults.flatMap(({ task, ...fault }) => (task === undefined ? [] : { ...fault, task }));
  const isForAgents = ofTasks.length === faults.length;
  if (isForAgents && !request.dryRun)
    await recordLanding(landing, landingFailed.draft({ onto, result, ...base, faults: ofTasks }));

  const lines = faults.flatMap(({ task = `Your own commit on ${branchOf(plan)}`, cause, detail }) => [
    `  ${task}: ${cause}`,
    ...(detail ? detail.split("\n").slice(-LINES_SHOWN) : []).map((line) => `    | ${line}`),
  ]);
  const forAgents = request.dryRun
    ? "Land it without --dry-run, to have the next run fix that."
    : `dwp run has that fixed on top of ${onto}. Then land again.`;
  return new Refusal({
    code: faults.some(({ conflicts }) => conflicts) ? "landing_conflict" : "landing_failed",
    message: [`The work does not land on ${onto}. Nothing of yours was changed.`, ...lines].join("\n"),
    next: isForAgents
      ? forAgents
      : `On ${branchOf(plan)}, merge ${onto}, fix that and commit. Then land again.`,
  });
}

export async function recordLanding({ ref, request }: Landing, event: EventDraft): Promise<void> {
  await transact(ref, { access: "person" }, ({ append }) =>
    append({ ...event, actor: personActor(request) }),
  );
}
