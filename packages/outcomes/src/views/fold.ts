import type { Fold, JournalEvent } from "@dwp/journal";

const DIGESTS_KEPT = 20;

export interface ViewsState {
  /** By view: the digests of its latest renderings, which tell a stale file from one that a person edited. */
  readonly rendered: Map<string, string[]>;
  lastReconciliation?: JournalEvent<"reconciliation">;
}

export const viewsFold: Fold<ViewsState> = {
  name: "views",
  initial: () => ({ rendered: new Map() }),
  apply(state, { event }): void {
    if (event.type === "reconciliation") state.lastReconciliation = event;
    if (event.type !== "view_render") return;
    for (const [view, digest] of Object.entries(event.digests ?? {})) {
      state.rendered.set(view, [...(state.rendered.get(view) ?? []), digest].slice(-DIGESTS_KEPT));
    }
  },
};
