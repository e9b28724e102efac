/* Where each task stands between its start and its completion. A new lead needs this, git, and nothing else. */

import type { Entry, Fold, JournalEvent } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { agentStarted, checkTried, isAgreement, personTold, stopAsked, taskDone } from "@dwp/ledger/internal";
import { judgeAgain } from "@dwp/mail/internal";
import { straysIn } from "@dwp/runner/internal";
import { reviewMark, sentBack } from "@dwp/runner/internal/watch";
import { type HiddenProgress, hiddenChangeIn, testerEnded } from "./hidden-progress.ts";
import { briefedAt, doubtsStand, type Feedback, movedInPlace, type Turn, turnEnded } from "./statements.ts";
import { CHECK_TOPIC, FINDING_TOPIC, isJudgement } from "./topics.ts";

export interface LatestReview {
  readonly seq: number;
  readonly commit: string;
  readonly state: string;
  readonly statement: string;
  /** The accounts whose review of this commit broke down, or gave no verdict. */
  readonly errors: readonly string[];
}

export interface Progress {
  /** The turn that says that the work is ready. Without one, the task needs an agent. */
  finished?: Turn;
  last?: Turn;
  /** The contract that was live when that turn's files were captured. */
  capturedUnder?: string;
  /** An agent has been started since `last`. */
  isMidTurn?: boolean;
  /** When its latest agent was started. */
  launchSeq?: number;
  /** The first seq that this agent's brief does not know. */
  briefSeq?: number;
  /** When the person last told it something, and last asked for its turn to end. */
  toldSeq?: number;
  interruptSeq?: number;
  /** No agent has been given the person's latest words, so its work is not finished. */
  hasUnheardWords?: boolean;
  feedback?: Feedback;
  /** The account whose work last came back. */
  failedOn?: string;
  review?: LatestReview;
  hiddenTests?: HiddenProgress;
  /** The critical review that no later one has cleared. */
  finding?: string;
  /** The names of the doubts that an agent has been told of. */
  knownDoubts?: readonly string[];
  /** Under which terms the doubts about its finished work stand, and how many reviews it has had since. */
  doubted?: { readonly contractId: string; readonly reviews: number };
  /** Its lane was refused or failed, so it goes on in the serial lane. */
  isInPlace?: boolean;
  /** An agent has been told of its files that git ignores. */
  knowsHidden?: boolean;
  /** The edits outside its scope that an agent has been told to put back. */
  knownStrays?: readonly string[];
  /** Its checks need not run before the work any more. */
  wasTried?: boolean;
  /** The turns in a row that ended in a handoff or with mail. */
  interruptions: number;
  /** The accounts on which it hit a usage limit. */
  limited: ReadonlySet<string>;
}

export interface SwarmState {
  readonly tasks: Map<string, Progress>;
  /** The ids of the runs whose end has been dealt with. */
  readonly concluded: Set<string>;
  /** By seq: the open escalations of tasks. */
  readonly asked: Map<number, { readonly task: string; readonly topic: string | undefined }>;
  /** By account: when one of its agents last handed off for want of capacity. */
  readonly drainedAt: Map<string, string>;
  finalReview?: LatestReview;
  /** The account that last finished a task's work. */
  lastAuthor?: string;
}

export const progressFold: Fold<SwarmState> = {
  name: "progress",
  sharesEntries: true,
  initial: () => ({ tasks: new Map(), concluded: new Set(), asked: new Map(), drainedAt: new Map() }),
  apply(state, entry): void {
    const { event } = entry;
    if (event.type === "task_start")
      state.tasks.set(event.task, { ...untouched(), wasTried: state.tasks.get(event.task)?.wasTried });
    else if (event.type === "intervention") recordIntervention(state, event, entry);
    else if (event.type === "observation") {
      recordReview(state, event, entry);
      recordStatement(state, entry);
      recordSteering(state, entry);
      recordHiddenTests(state, entry);
    }
  },
};

/** The plan must have been opened with `progressFold`. */
export function progressOf({ history }: Plan, task: string): Readonly<Progress> {
  return history.stateOf(progressFold).tasks.get(task) ?? untouched();
}

function untouched(): Progress {
  return { interruptions: 0, limited: new Set() };
}

/** Puts a copy in the entry's place, for the caller to change. */
function edit({ tasks }: SwarmState, task: string): Progress {
  const progress = { ...(tasks.get(task) ?? untouched()) };
  tasks.set(task, progress);
  return progress;
}

function recordStatement(state: SwarmState, entry: Entry): void {
  const started = agentStarted.read(entry);
  if (started)
    Object.assign(edit(state, started.task), { launchSeq: entry.event.seq, isMidTurn: true, wasTried: true });

  const turn = turnEnded.read(entry);
  if (turn) recordTurn(state, turn, entry.event);

  const feedback = sentBack.read(entry);
  if (feedback) {
    const progress = edit(state, feedback.task);
    progress.knownStrays = [...(progress.knownStrays ?? []), ...straysIn(progress.finished?.withheld)];
    Object.assign(progress, {
      feedback,
      failedOn: progress.last?.account,
      finished: undefined,
      interruptions: 0,
    });
    progress.knowsHidden ||= feedback.names_hidden;
    progress.knownDoubts = [...(progress.knownDoubts ?? []), ...(feedback.doubts ?? [])];
  }

  const doubted = doubtsStand.read(entry);
  if (doubted) edit(state, doubted.task).doubted = { contractId: entry.event.contract_id, reviews: 0 };

  const moved = movedInPlace.read(entry);
  if (moved) edit(state, moved.task).isInPlace = true;

  const tried = checkTried.read(entry);
  if (tried) edit(state, tried.task).wasTried = true;

  const done = taskDone.read(entry);
  if (done) {
    const { hasUnheardWords } = edit(state, done.task);
    state.tasks.set(done.task, { ...untouched(), wasTried: true, hasUnheardWords });
  }
}

function recordHiddenTests(state: SwarmState, entry: Entry): void {
  const [task, change] = hiddenChangeIn(entry) ?? [];
  if (task && change) changeHidden(edit(state, task), change);
  const tester = testerEnded.read(entry);
  if (!tester) return;
  state.concluded.add(tester.id);
  edit(state, tester.task).isMidTurn = false;
}

function changeHidden(progress: Progress, change: (earlier: HiddenProgress) => HiddenProgress): void {
  const earlier = progress.hiddenTests ?? {};
  progress.hiddenTests = { ...earlier, ...change(earlier) };
}

function recordSteering(state: SwarmState, entry: Entry): void {
  const { seq } = entry.event;
  const started = agentStarted.read(entry);
  if (started) Object.assign(edit(state, started.task), { briefSeq: seq, hasUnheardWords: false });

  const briefed = briefedAt.read(entry);
  if (briefed) {
    const progress = edit(state, briefed.task);
    progress.briefSeq = briefed.seq;
    progress.hasUnheardWords = (progress.toldSeq ?? -1) >= briefed.seq;
  }

  const told = personTold.read(entry);
  if (told)
    Object.assign(edit(state, told.task), { toldSeq: seq, hasUnheardWords: true, finished: undefined });

  const { task, now } = told ?? stopAsked.read(entry) ?? {};
  if (task && now) edit(state, task).interruptSeq = seq;

  const again = judgeAgain.read(entry);
  if (!again) return;
  const progress = edit(state, again.task);
  const last = again.merged ? ({ task: again.task, ending: "finished" } as const) : progress.last;
  if (last?.ending === "finished" && !progress.isMidTurn && !progress.hasUnheardWords)
    progress.finished = last;
}

function recordTurn(state: SwarmState, turn: Turn, { ts, contract_id }: JournalEvent): void {
  const { id, account, ending, reason } = turn;
  const progress = edit(state, turn.task);
  if (id) state.concluded.add(id);
  if (account && reason?.startsWith("capacity_")) state.drainedAt.set(account, ts);
  progress.last = turn;
  progress.doubted = undefined;
  progress.hiddenTests &&= { ...progress.hiddenTests, dispute: undefined };
  progress.capturedUnder = contract_id;
  progress.isMidTurn = false;
  progress.finished = ending === "finished" && !progress.hasUnheardWords ? turn : undefined;
  // A usage limit rests the account, so such handoffs cannot go on for ever, and are not counted.
  if (reason === "usage_limit" && account) progress.limited = new Set(progress.limited).add(account);
  else if (ending === "handoff" || ending === "mail") progress.interruptions += 1;
  if (ending !== "finished") return;
  progress.interruptions = 0;
  state.lastAuthor = account ?? state.lastAuthor;
}

function recordReview(
  state: SwarmState,
  { seq, statement }: JournalEvent<"observation">,
  entry: Entry,
): void {
  const mark = entry.mark?.review ? reviewMark.read(entry) : undefined;
  if (!mark) return;
  const { review: verdict, task, commit, account = "" } = mark;
  const earlier = task ? edit(state, task).review : state.finalReview;
  const errors = [
    ...(earlier?.commit === commit ? earlier.errors : []),
    ...(verdict === "error" || verdict === "incomplete" ? [account] : []),
  ];
  const review = { seq, commit, state: verdict, statement, errors };
  if (task) recordTaskReview(edit(state, task), review);
  else state.finalReview = review;
}

function recordTaskReview(progress: Progress, review: LatestReview): void {
  progress.review = review;
  if (review.state === "critical") progress.finding = review.statement;
  if (review.state === "clean") progress.finding = undefined;
  progress.doubted &&= { ...progress.doubted, reviews: progress.doubted.reviews + 1 };
  changeHidden(progress, ({ dispute }) => ({
    dispute: dispute && { ...dispute, reviews: dispute.reviews + 1 },
  }));
}

/** An answer gives the task another turn and another review, unless it only vouches for the work as it is. */
function recordIntervention(
  state: SwarmState,
  event: JournalEvent<"intervention">,
  { mark = {} }: Entry,
): void {
  if (mark.escalation && mark.task) state.asked.set(event.seq, { task: mark.task, topic: mark.topic });
  // A check that could not run is tried again, unless the person says to go ahead.
  if (mark.task && mark.topic === CHECK_TOPIC) edit(state, mark.task).wasTried = false;
  const asked = state.asked.get(Number(mark.answers));
  if (!asked || !event.resolution) return;
  state.asked.delete(Number(mark.answers));
  const vouches =
    event.actor.kind === "helper" || (isJudgement(asked.topic) && isAgreement(event.resolution));
  if (vouches && asked.topic === FINDING_TOPIC && event.actor.kind !== "helper")
    edit(state, asked.task).finding = undefined;
  if (!vouches) changeHidden(edit(state, asked.task), () => ({ testers: 0 }));
  if (!vouches)
    Object.assign(edit(state, asked.task), {
      finished: undefined,
      review: undefined,
      interruptions: 0,
      wasTried: true,
    });
}
