/* Whether a read-only delegate left its checkout as it found it. */
import { headOf, tryGit } from "@dwp/io/git";
import { proseOf } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { takeTree, treeChanges } from "@dwp/ledger/internal";
import { sha256, someOf } from "@dwp/wire";
import type { Delegation } from "../records.ts";
import type { Run } from "../run-folder/files.ts";
import { wasLaunchedHere } from "../run-folder/standing.ts";

const NOTE_OPENING = "read-only tree ";

export interface CheckoutAtLaunch {
  readonly isOutsideGit: boolean;
  /** The launch event's note, which opens with the standard's mark, and our own mark. */
  readonly event: { readonly note: string; readonly mark: NonNullable<Delegation["found"]> };
}

/** What to record of the checkout at launch. `detached` is the delegate's own worktree, if it has one. */
export async function checkoutAtLaunch(
  plan: Plan,
  { task, note, detached }: { task: string; note?: string; detached?: string },
): Promise<CheckoutAtLaunch> {
  const root = detached ?? plan.root;
  const [head, content, mark] = await Promise.all([
    headOf(root),
    takeTree({ ...plan, root }, plan.index.tasks.get(task)),
    detached ? undefined : treeMark(root),
  ]);
  const opening = mark ? NOTE_OPENING + mark : "read-only in a detached worktree";
  const event = { note: note ? `${opening} | ${note}` : opening, mark: { head, content } };
  return { isOutsideGit: head === undefined, event };
}

/** What changed while the delegate was out, in words; undefined if nothing did, or if it was a writer. */
export async function changeSince(
  plan: Plan,
  { task, launch, found }: Delegation,
  run: Run | undefined,
): Promise<string | undefined> {
  // The machine that ran it judged it, and another clone's paths must never be followed.
  if (found?.content && (!run || wasLaunchedHere(run))) {
    const there = { ...plan, root: run?.cwd ?? plan.root };
    const changes = await treeChanges(
      there,
      found.content,
      await takeTree(there, plan.index.tasks.get(task)),
    );
    if (changes?.length !== 0) return changes ? someOf(changes.map(({ path }) => path)) : "its files differ";
    if ((await headOf(there.root)) !== found.head) return "HEAD moved";
  }
  // A run's own files would trip the standard's mark wherever plans are not git-ignored.
  const note = proseOf(launch?.note);
  if (run || !note.startsWith(NOTE_OPENING)) return undefined;
  const [before] = note.slice(NOTE_OPENING.length).split(" ");
  return before === (await treeMark(plan.root)) ? undefined : "HEAD or git status differs";
}

/** The standard's mark, to the byte: its reference may collect what we launched. */
async function treeMark(root: string): Promise<string> {
  const [head, status] = await Promise.all([
    tryGit(root, ["rev-parse", "HEAD"]),
    tryGit(root, ["--no-optional-locks", "status", "--porcelain=v1", "-uall"]),
  ]);
  if (head === undefined || status === undefined) return "none";
  return sha256(`${head.trim()}\n${status.trim()}`).slice(0, 32);
}
