import { isAncestor } from "@dwp/io/git";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { withLockOf } from "@dwp/ledger/internal";
import { approvalRefusal, assertAccess, grantRefusal } from "@dwp/ledger/rules";
import { countOf, isRefusal, orThrow, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { branchOf } from "@dwp/workspace/internal";
import {
  fetchRef,
  openRemote,
  pushRefs,
  type Remote,
  recordsRef,
  trackingRef,
  workRef,
} from "./git-remote.ts";
import { compareJournals } from "./histories.ts";
import { packPlan } from "./pack.ts";
import { publishedFiles, readPublication } from "./publication.ts";
import { inTurn, readSynced, type Synced, writeSynced } from "./synced.ts";

export interface Pushed {
  readonly plan: string;
  readonly remote: string;
  /** The commit of the records. */
  readonly commit: string;
  readonly work: string;
  readonly lastSeq: number;
  readonly redacted: readonly string[];
}

/**
 * Publishes a plan's records, screened for secrets, together with its work. The push is a compare-and-swap that follows
 * a check of the lead record: a lead deposed after that check finds that its successor has moved the ref.
 */
export async function pushPlan(ref: PlanRef, remoteName: string): Promise<Pushed> {
  const plan = openPlan(ref);
  orThrow(approvalRefusal(plan, "error") ?? grantRefusal(plan, "network_access"));
  const remote = await openRemote(plan.root, remoteName);
  const name = plan.contract.plan;

  return inTurn(ref, async () => {
    const synced = await readSynced(ref.dir, remote);
    // A journal that was restored from a backup may lack what this very folder published.
    const isWhole = synced && synced.publication.last_seq <= plan.history.head.lastSeq;
    let parent = isWhole ? synced : await remoteParent(ref, remote, name);
    for (;;) {
      const packed = await withLockOf(ref, async () => {
        await assertAccess(ref, "lead");
        return packPlan(ref, remote, parent);
      });
      const { commit, publication } = packed;
      try {
        await assertAccess(ref, "lead");
        const commits = { [recordsRef(name)]: commit, [workRef(name)]: publication.work };
        await pushRefs(remote, commits, { ref: recordsRef(name), commit: parent?.commit });
      } catch (error) {
        if (!isRefusal(error, "remote_unreachable")) throw error;
        const moved = await remoteParent(ref, remote, name, parent);
        if (moved?.commit === parent?.commit) throw error;
        parent = moved;
        continue;
      }
      writeSynced(ref.dir, remote, packed);
      if (ref.caller?.epoch === undefined) await warnOfOtherBranch(ref, plan, publication.work);
      const { work, last_seq: lastSeq, redacted } = publication;
      return { plan: name, remote: remote.name, commit, work, lastSeq, redacted: Object.keys(redacted) };
    }
  });
}

/** What the remote holds, provided that building on it loses no event and overrules no other lead. */
async function remoteParent(
  ref: PlanRef,
  remote: Remote,
  plan: string,
  expected?: Synced,
): Promise<Synced | undefined> {
  const { root } = remote;
  const commit = await fetchRef(remote, recordsRef(plan), trackingRef(remote, plan));
  if (commit === undefined) return undefined;
  if (commit === expected?.commit) return expected;

  const publication = await readPublication(root, commit);
  const { lead } = publication;
  const { name, epoch } = ref.caller ?? {};
  // A lead's own push may have landed with its answer lost. Anyone else's ends its turn.
  if (epoch !== undefined && (lead?.epoch !== epoch || lead.name !== name)) {
    const author = lead ? `${lead.name}, at epoch ${lead.epoch},` : "Someone else";
    throw remoteMoved(`${author} has published ${plan} to ${remote.name} since.`, "dwp lead show");
  }
  const { onlyThere } = await compareJournals({ dir: ref.dir, root }, await publishedFiles(root, commit));
  if (onlyThere === 0) return { commit, publication, stamps: {} };
  throw remoteMoved(
    `${remote.name} holds ${countOf(onlyThere, "event")} of ${plan} that this folder lacks.`,
    `dwp plans pull --plan ${plan} --remote ${shellWord(remote.name)}`,
  );
}

/** Someone who helps a `dwp run` out by hand may not have switched to its branch. */
async function warnOfOtherBranch({ warn }: PlanRef, plan: Plan, work: string): Promise<void> {
  if (await isAncestor(plan.root, "HEAD", work)) return;
  warn?.(
    `The work that was published is the branch ${branchOf(plan)}, which lacks commits that are checked out here.`,
  );
}

function remoteMoved(cause: string, next: string): Refusal {
  return new Refusal({ kind: "denied", code: "remote_moved", message: `${cause} Nothing was pushed.`, next });
}
