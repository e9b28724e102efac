import { type Contract, contractId, indexContract } from "@dwp/contract";
import { describeProblems, type Problem } from "@dwp/wire";
import type { EventType, JournalEvent } from "../events/types.ts";
import { contractProblems } from "../events/validate.ts";
import type { Fault, Line } from "./lines.ts";

export interface AuditProblem {
  /** As the standard counts: blank lines are left out. */
  readonly line: number;
  /** `unjudged` is no error: the event cites a revision that was not given. */
  readonly kind: Fault["kind"] | "unjudged";
  readonly message: string;
}

export interface Audit {
  readonly counts: Partial<Record<EventType, number>>;
  readonly findings: AuditProblem[];
}

const MOST_FINDINGS = 1000;

/** Checks a journal file's events, their order, and each against the revision among `contracts` that it cites. */
export function auditJournal(lines: Iterable<Line>, contracts: readonly Contract[] = []): Audit {
  const { counts, findings }: Audit = { counts: {}, findings: [] };
  const revisions = new Map(contracts.map((contract) => [contractId(contract), contract]));
  const newest = contracts.toSorted((a, b) => a.revision - b.revision).at(-1);
  const lacksRevisions = new Set(contracts.map(({ revision }) => revision)).size < (newest?.revision ?? 0);
  const unjudged = new Set<string>();

  let previous: JournalEvent | undefined;
  let line = 0;
  for (const { content } of lines) {
    if (findings.length >= MOST_FINDINGS && findings.length > unjudged.size) break;
    if (content.kind === "blank") continue;
    line += 1;
    if (content.kind !== "event") {
      findings.push(...content.problems.map((message) => ({ line, kind: content.kind, message })));
      continue;
    }

    const { event } = content;
    const cited = revisions.get(event.contract_id);
    const contract = cited ?? newest;
    let problems = contract ? contractProblems(event, contract, indexContract(contract)) : [];
    if (!cited && lacksRevisions) {
      // An amendment may have dropped the task since, but never changes the plan or its generation.
      problems = problems.filter(({ path }) => path[0] === "plan" || path[0] === "schema");
      const message = `cites contract ${event.contract_id.slice(0, 12)}, which was not given, so its gate runs were not checked against it`;
      if (!unjudged.has(event.contract_id)) findings.push({ line, kind: "unjudged", message });
      unjudged.add(event.contract_id);
    }
    for (const message of describeProblems("event", [...orderProblems(event, previous), ...problems])) {
      findings.push({ line, kind: "invalid_event", message });
    }
    counts[event.type] = (counts[event.type] ?? 0) + 1;
    previous = event;
  }
  return { counts, findings };
}

function* orderProblems(event: JournalEvent, previous: JournalEvent | undefined): Iterable<Problem> {
  if (!previous) return;
  if (event.seq <= previous.seq)
    yield { path: ["seq"], message: `must be above ${previous.seq}, the one before` };
  if (event.schema !== previous.schema)
    yield { path: ["schema"], message: "a journal cannot mix generations" };
}
