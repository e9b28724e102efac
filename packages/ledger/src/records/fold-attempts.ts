import type { Entry, JournalEvent } from "@dwp/journal";
import { pairMark, reopeningMark, runMark, startMark } from "./marks.ts";
import type { Attempt, Records, Run, Runs } from "./types.ts";
import { checkKey, isRealFailure, runKey } from "./vocabulary.ts";

/** How many runs and pairs of one criterion are remembered. */
const RECENT = 20;

export function recordStart(records: Records, event: JournalEvent<"task_start">, entry: Entry): void {
  const { edited } = entry;
  const mark = startMark.read(entry);
  const revision = mark?.head ?? event.fingerprint?.revision;
  if (revision !== "none") records.base ??= revision;
  records.lastStartSeq = event.seq;
  const earlier = records.attempts.get(event.task);
  const continued = earlier?.baseline === mark?.baseline ? earlier : undefined;
  records.attempts.set(event.task, {
    startSeq: event.seq,
    startedAt: event.ts,
    began: {
      by: event.actor.identity,
      contractId: event.contract_id,
      head: mark?.head,
      tree: mark?.tree ?? mark?.baseline,
    },
    fingerprint: event.fingerprint,
    savedPaths: Number(mark?.saved ?? 0),
    baseline: mark?.baseline,
    ignored: mark?.ignored,
    ours: mark !== undefined || edited,
    byAgent: mark?.agent !== undefined,
    handoffSeq: 0,
    everDone: false,
    outOfScope: [],
    pastForecast: [],
    pulledProtected: [],
    setAside: [],
    strays: [],
    protectedAtStart: continued?.protectedAtStart ?? [],
    treesAroundRuns: continued?.treesAroundRuns ?? [],
    uncontrolled: new Set(),
  });
}

export function recordRun(records: Records, event: JournalEvent<"gate_run">, entry: Entry): void {
  const { edited } = entry;
  const mark = runMark.read(entry);
  const { seq, ts, exit_code: exitCode, trust, command, actor } = event;
  const run: Run = {
    seq,
    ts,
    exitCode,
    trust,
    command,
    evidencePath: event.evidence_path,
    actor,
    mark,
    edited,
  };
  const key = runKey(event.task, event.criterion);
  const runs: Runs = records.runs.get(key) ?? { latest: {}, latestPass: {}, seqs: [] };
  records.runs.set(key, {
    latest: { ...runs.latest, [trust]: run },
    latestPass: exitCode === 0 ? { ...runs.latestPass, [trust]: run } : runs.latestPass,
    seqs: withRecent(runs.seqs, seq),
  });
  if (trust === "observed" && !edited && isRealFailure(exitCode))
    records.failedChecks.add(mark?.check ?? checkKey(command));

  const trees = mark?.before && mark.tree ? ([mark.before, mark.tree] as const) : undefined;
  changeAttempt(records, event.task, ({ ours, treesAroundRuns, done }) => ({
    ours: ours || mark !== undefined || edited,
    treesAroundRuns: trees ? withRecent(treesAroundRuns, trees) : treesAroundRuns,
    // An edited run may have been a failure.
    done: exitCode !== 0 || edited ? undefined : done,
  }));
}

export function recordPair(records: Records, event: JournalEvent<"control_pair">, entry: Entry): void {
  const mark = pairMark.read(entry);
  const { seq, criterion, verdict, trust } = event;
  const pair = {
    seq,
    verdict,
    trust,
    evidencePath: event.evidence_path,
    newLog: event.new_leg.log,
    artifacts: event.check_artifacts,
    mark,
  };
  records.pairs.set(criterion, withRecent(records.pairs.get(criterion) ?? [], pair));
  if (mark?.check && verdict === "discriminating") records.failedChecks.add(mark.check);
}

export function recordRepair(records: Records, entry: Entry): void {
  changeAttempt(records, reopeningMark.read(entry)?.reopens, () => ({ done: undefined }));
}

/** Does nothing for a task that has not started. */
export function changeAttempt(
  { attempts }: Records,
  task: string | undefined,
  change: (attempt: Attempt) => Partial<Attempt>,
): void {
  const attempt = task === undefined ? undefined : attempts.get(task);
  if (attempt) attempts.set(task as string, { ...attempt, ...change(attempt) });
}

function withRecent<T>(items: readonly T[], item: T): T[] {
  return [...items.slice(1 - RECENT), item];
}
