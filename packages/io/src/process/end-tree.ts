import { setTimeout as sleep } from "node:timers/promises";
import { liveProcesses, mayHaveStartedSince, ownEntry, pidsWithTag } from "./table.ts";
import { isTag } from "./tag.ts";

const GRACE_MS = 1000;
const POLL_MS = 20;

/**
 * Ends a process, its group and session if it leads them, every process with the tag, and their descendants: SIGTERM, a
 * second's grace, SIGKILL. Leave the pid out if it may have been reused; a tag never is. With the process's `startMark`
 * it need not wait for a second look on a quiet machine.
 */
export async function endProcessTree(
  pid: number | undefined,
  tag?: string,
  startMark?: string,
): Promise<void> {
  const survivors = treeWatcher(pid, tag);
  let left = survivors();
  if (left.length === 0 && tag && mayHaveStartedSince(startMark)) {
    // One look can miss a daemon that is just forking, or whose environment is blank during an exec.
    await sleep(POLL_MS);
    left = survivors();
  }
  signalAll(left, "SIGTERM");
  const killAt = performance.now() + GRACE_MS;
  // A process stuck in the kernel outlives even SIGKILL; we do not wait for it for ever.
  while (left.length > 0 && performance.now() < killAt + 5 * GRACE_MS) {
    await sleep(POLL_MS);
    left = survivors();
    if (performance.now() >= killAt) signalAll(left, "SIGKILL");
  }
  // The table may not show every member.
  signalAll(groupOf(pid), "SIGKILL");
}

export function killTreeNow(pid: number, tag?: string): void {
  signalAll([...treeWatcher(pid, tag)(), ...groupOf(pid)], "SIGKILL");
}

/** As `kill` names it. The group that we are in ourselves is ended member by member instead. */
function groupOf(pid: number | undefined): number[] {
  return isEndable(pid) && pid !== ownEntry()?.group ? [-pid] : [];
}

function isEndable(pid: number | undefined): pid is number {
  return pid !== undefined && Number.isInteger(pid) && pid > 1;
}

/**
 * Lists what to signal: the root's group, as a negative number, and the live members outside it. It remembers members,
 * since one that left the group is orphaned when its parent ends.
 */
function treeWatcher(pid: number | undefined, tag: string | undefined): () => number[] {
  const root = isEndable(pid) ? pid : undefined;
  const [whole] = groupOf(root);
  const known = new Map<number, string>();
  return () => {
    const table = liveProcesses().filter(({ pid }) => pid !== process.pid);
    const tagged = isTag(tag) ? pidsWithTag(tag) : [];
    const members = new Set(
      table.filter(
        ({ pid, group, session, started }) =>
          (root && [pid, group, session].includes(root)) ||
          tagged.includes(pid) ||
          known.get(pid) === started,
      ),
    );
    for (const { pid, started } of members) {
      known.set(pid, started);
      for (const entry of table) if (entry.parent === pid || entry.group === pid) members.add(entry);
    }
    // Where a sandbox hides the table, only the kernel can say that the group lives. It counts zombies too.
    if (table.length === 0) return root ? [-root, root].filter((id) => send(id, 0)).slice(0, 1) : [];
    return [...new Set([...members].map(({ pid, group }) => (-group === whole ? whole : pid)))];
  };
}

function signalAll(targets: readonly number[], signal: NodeJS.Signals): void {
  for (const target of targets) send(target, signal);
}

function send(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    // It has just ended, or is not ours to end.
    return false;
  }
}
