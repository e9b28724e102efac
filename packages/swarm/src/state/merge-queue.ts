import type { WorkspacePool } from "@dwp/workspace/internal";
import type { QueueEntry } from "../rules/effects.ts";
import { type QueueState, standingEntries, withEntry } from "../rules/queue.ts";

/** An entry keeps the workspace in which it was gated, because it is landed from there. */
export const gateOwnerOf = (task: string): string => `${task} gate`;

/** Holds the queue that `rules/queue.ts` decides about, and stops the gates of entries that leave it. */
export class MergeQueue {
  onChange = (): void => {};
  readonly #workspaces: Pick<WorkspacePool, "release">;
  /** By task, from its entry until its workspace is given back. */
  readonly #gates = new Map<string, AbortController>();
  #entries: readonly QueueEntry[] = [];

  constructor(workspaces: Pick<WorkspacePool, "release">) {
    this.#workspaces = workspaces;
  }

  get entries(): readonly QueueEntry[] {
    return this.#entries;
  }

  put(entry: QueueEntry): void {
    this.#entries = withEntry(this.#entries, entry);
    if (!this.#gates.has(entry.task.id)) this.#gates.set(entry.task.id, new AbortController());
    this.onChange();
  }

  /** Aborts when the task's entry no longer stands. */
  signalOf(task: string): AbortSignal {
    return this.#gates.get(task)?.signal ?? AbortSignal.abort();
  }

  /** Drops the entries that no longer stand, and gives the rest. */
  prune(state: Omit<QueueState, "queue">): readonly QueueEntry[] {
    // A gate that has been stopped may still report, and so bring its entry back.
    const queue = this.#entries.filter(({ task }) => !this.signalOf(task.id).aborted);
    this.#entries = standingEntries({ ...state, queue });
    for (const [id, gate] of this.#gates) {
      if (this.#entries.some(({ task }) => task.id === id)) continue;
      gate.abort();
      if (state.running.some(({ task }) => task?.id === id)) continue;
      this.#gates.delete(id);
      this.#workspaces.release(gateOwnerOf(id));
    }
    return this.#entries;
  }
}
