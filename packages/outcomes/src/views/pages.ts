import type { JournalEvent } from "@dwp/journal";
import type { Snapshot } from "@dwp/ledger";
import { prettyJson, sha256 } from "@dwp/wire";
import { markdownTable, markdownText } from "@dwp/wire/markdown";

export const VIEW_NAMES = ["tasks", "evidence", "audit", "completion"] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

export interface ViewSources {
  readonly snapshot: Snapshot;
  readonly events: readonly JournalEvent[];
}

const ABSENT = "—";

const PAGES: Record<ViewName, { heading: string; body(sources: ViewSources): string }> = {
  tasks: { heading: "Task table", body: tasks },
  evidence: { heading: "Evidence index", body: evidence },
  audit: { heading: "Refusals and interventions", body: audit },
  completion: { heading: "Completion profile", body: completion },
};

export function renderPage(name: ViewName, sources: ViewSources): string {
  const { contract_id, updated_at } = sources.snapshot;
  const snapshot = snapshotDigest(sources.snapshot).slice(0, 16);
  const marker = `<!-- dwp-view: ${name} | contract:${contract_id.slice(0, 16)} | snapshot:${snapshot} | rendered-at:${updated_at} -->`;
  return `${marker}\n\n# ${PAGES[name].heading}\n\n${PAGES[name].body(sources)}\n`;
}

export function snapshotDigest(snapshot: Snapshot): string {
  return sha256(prettyJson(snapshot));
}

function tasks({ snapshot }: ViewSources): string {
  const rows = snapshot.tasks.map(({ id, title, status, started_seq }) => [id, title, status, started_seq]);
  return table(
    ["Task", "Title", "Status", "Started at (seq)"],
    rows,
    "This is the standard's projection. `dwp status` says what is done.",
  );
}

function evidence({ events }: ViewSources): string {
  const rows = events.flatMap((event) => {
    if (!("trust" in event)) return [];
    const subject = "criterion" in event ? event.criterion : ("limit_id" in event && event.limit_id) || "";
    return [
      [
        event.seq,
        event.type,
        event.trust,
        subject,
        "exit_code" in event ? event.exit_code : undefined,
        event.evidence_path,
      ],
    ];
  });
  return table(
    ["Seq", "Type", "Trust", "Subject", "Exit", "Pointer"],
    rows,
    "Observed means that a tool ran the check or read the meter; asserted is a claim.",
  );
}

function audit({ events }: ViewSources): string {
  const refusals = events.flatMap((event) =>
    event.type === "refusal"
      ? [`seq ${event.seq} — ${event.subject} at ${event.stage}: ${event.reason}`]
      : [],
  );
  const interventions = events.flatMap((event) =>
    event.type === "intervention"
      ? [`seq ${event.seq} — ${event.category}: ${event.description} — question: ${event.question}`]
      : [],
  );
  return [list("Refusals", refusals), list("Interventions", interventions)].join("\n\n");
}

function completion({ snapshot }: ViewSources): string {
  const rows = snapshot.tasks.flatMap(({ id, criteria }) =>
    criteria.map((entry) =>
      entry.satisfied
        ? [
            id,
            entry.criterion,
            "yes",
            `evidence (seq ${entry.via_seq}, trust ${entry.trust})`,
            entry.evidence_path,
          ]
        : [id, entry.criterion, "no", "open", undefined],
    ),
  );
  return table(
    ["Task", "Criterion", "Satisfied", "Mechanism", "Pointer"],
    rows,
    "This is the standard's projection, which ignores controls and later failures. `dwp outcomes closure` does not.",
  );
}

function table(headings: readonly string[], rows: readonly (readonly unknown[])[], footnote: string): string {
  const cells = (rows.length > 0 ? rows : [[]]).map((row) =>
    headings.map((_, column) => String(row[column] ?? ABSENT)),
  );
  return `${markdownTable(headings, cells)}\n\n_${footnote}_`;
}

function list(heading: string, items: readonly string[]): string {
  const body = items.map((item) => `- ${markdownText(item)}`).join("\n");
  return `## ${heading} (${items.length})\n\n${body || "_None on record._"}`;
}
