import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile, writeAtomic } from "@dwp/io";
import { type JournalEvent, readHistory } from "@dwp/journal";
import type { PlanRef } from "@dwp/ledger";
import { personActor, snapshotFold, type Transaction, transact, writeSnapshot } from "@dwp/ledger/internal";
import { Refusal, sha256 } from "@dwp/wire";
import { viewsFold } from "./fold.ts";
import { renderPage, snapshotDigest, type ViewName } from "./pages.ts";

const NOTES = {
  "human-wins": "human edit kept; generated output beside it",
  "generated-wins": "generated view written; human edit preserved",
} as const;

export interface Reconcile {
  readonly mode: keyof typeof NOTES;
  readonly authority: string;
}

export interface RenderRequest {
  readonly views: readonly ViewName[];
  /** Default: `views/` in the plan. */
  readonly outDir?: string;
  /** What to do with a view that a person edited. Without it, such a view stops the whole render. */
  readonly reconcile?: Reconcile;
}

export interface RenderedView {
  readonly view: ViewName;
  readonly reconciled: Reconcile["mode"] | undefined;
}

interface Page {
  readonly view: ViewName;
  readonly text: string;
  /** The path without `.md`. */
  readonly stem: string;
  readonly state: "current" | "stale" | "edited";
}

/** Writes the Markdown views that are out of date, and never over a person's edit. */
export function renderViews(
  ref: PlanRef,
  { views, outDir, reconcile }: RenderRequest,
): Promise<RenderedView[]> {
  const options = { access: reconcile ? "person" : "lead", folds: [snapshotFold, viewsFold] } as const;
  return transact(ref, options, (transaction) => {
    const { plan, append } = transaction;
    const events: JournalEvent[] = [];
    readHistory(plan.dir, { visit: ({ event }) => events.push(event) });
    const snapshot = writeSnapshot(plan);
    const { rendered } = plan.history.stateOf(viewsFold);
    const pages = views
      .map((view): Page => {
        const [text, stem] = [
          renderPage(view, { snapshot, events }),
          join(outDir ?? join(plan.dir, "views"), view),
        ];
        return { view, text, stem, state: stateOf(`${stem}.md`, text, rendered.get(view) ?? []) };
      })
      .filter(({ state }) => state !== "current");
    if (pages.length === 0) return [];

    for (const page of pages) if (page.state === "edited") recordReconciliation(transaction, page, reconcile);
    // The digests are recorded first, or a crash among the writes would make a new file look edited.
    const digests = Object.fromEntries(pages.map(({ view, text }) => [view, sha256(text)]));
    append({
      type: "view_render",
      view: Object.keys(digests).join("+"),
      snapshot_digest: snapshotDigest(snapshot),
      digests,
    });
    return pages.map((page) => writePage(page, page.state === "edited" ? reconcile?.mode : undefined));
  });
}

function stateOf(path: string, text: string, earlierDigests: readonly string[]): Page["state"] {
  if (!isFile(path)) return "stale";
  const digest = sha256(readFileSync(path));
  if (digest === sha256(text)) return "current";
  return earlierDigests.includes(digest) ? "stale" : "edited";
}

function recordReconciliation(
  { plan, append }: Transaction,
  { view, stem }: Page,
  reconcile: Reconcile | undefined,
): void {
  if (!reconcile) {
    throw new Refusal({
      code: "divergence",
      message: `${stem}.md was edited by hand, so no view was written.`,
      next: "Choose with --reconcile human-wins or generated-wins, and --authority NAME. Both keep the edit.",
    });
  }
  const actor = personActor(reconcile);
  const fields = {
    editor: `human edit of views/${view}.md`,
    authority: actor.identity,
    note: NOTES[reconcile.mode],
  };
  const last = plan.history.stateOf(viewsFold).lastReconciliation;
  if (last?.editor === fields.editor && last.authority === fields.authority && last.note === fields.note)
    return;
  append({ type: "reconciliation", trigger: "generated-view divergence", actor, ...fields });
}

function writePage({ view, text, stem }: Page, reconciled: RenderedView["reconciled"]): RenderedView {
  if (reconciled === "generated-wins") keepEdit(stem);
  writeAtomic(reconciled === "human-wins" ? `${stem}.generated.md` : `${stem}.md`, text);
  return { view, reconciled };
}

/** An edit saved earlier is a person's work too, so it moves aside before the new one takes its name. */
function keepEdit(stem: string): void {
  const saved = `${stem}.human.md`;
  const earlier = isFile(saved) ? readFileSync(saved) : undefined;
  if (earlier) writeAtomic(`${stem}.human.${sha256(earlier).slice(0, 8)}.md`, earlier);
  writeAtomic(saved, readFileSync(`${stem}.md`));
}
