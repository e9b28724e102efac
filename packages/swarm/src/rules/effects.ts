/*
 * The two vocabularies between a lead's rules and its executor. The rules turn a happening into effects. The executor
 * performs each, and some of them end in the next happening.
 */
import type { Task } from "@dwp/contract";
import type { Run } from "@dwp/delegation/internal";
import type { Packet } from "@dwp/handoff";
import type { EventDraft } from "@dwp/journal";
import type { Escalation, GateResult, Plan } from "@dwp/ledger";
import type { CheckResult, FailedLanding } from "@dwp/ledger/internal";
import type { Question } from "@dwp/mail/internal";
import type { FinishStep, Verification } from "@dwp/outcomes";
import type { NamedCheck } from "@dwp/outcomes/internal";
import type { Collected } from "@dwp/runner/internal";
import type { Refusal } from "@dwp/wire";
import type { Captured } from "@dwp/workspace";
import type { RunEvent, RunResult } from "./results.ts";
import type { Feedback, Turn } from "./statements.ts";
import type { ReviewStep, Step, WorkStep } from "./step.ts";

/** What the rules know besides the happening. */
export interface Known {
  readonly plan: Plan;
  /** The head of the plan's branch. */
  readonly tip: string;
  readonly queue: readonly QueueEntry[];
  /** The values of its secret-named variables are kept out of the journal. */
  readonly env: NodeJS.ProcessEnv;
}

/** A task's finished work, at its place in the merge queue. */
export interface Work {
  readonly task: Task;
  readonly turn: Turn;
  /** The candidate ahead of it, or the head of the plan's branch. */
  readonly onto: string;
  /** The terms under which it is judged. */
  readonly contractId: string;
}

/** The work merged with `onto`, on no branch yet. */
export interface Candidate extends Work {
  /** `onto` itself, if the work adds nothing. */
  readonly commit: string;
  readonly files: readonly string[];
  /** Those that its checks wrote. */
  readonly refreshed?: readonly string[];
  /** Its workspace's files, as its last check left them. */
  readonly tree?: string;
}

export interface QueueEntry extends Work {
  /** Its candidate's. None once it has failed. */
  readonly commit?: string;
  /** What is to be done when all that is ahead of it has landed. None while a step is busy with it. */
  readonly atHead?: readonly Effect[];
}

export interface CheckFailure {
  readonly check: NamedCheck;
  /** Another check ran at some time during it. */
  readonly hadCompany: boolean;
}

export interface TriedCheck extends CheckResult {
  readonly check: NamedCheck;
  /** Plan-relative. */
  readonly log: string;
}

export interface OpenLane {
  /** It holds none of the task's work yet. */
  readonly isFresh: boolean;
  /** The files in which the task's work met what the plan's branch has gained. */
  readonly conflicts: readonly string[];
  readonly setupFailure?: Refusal;
}

/** Why work goes back to an agent. */
export interface Setback extends Feedback {
  /** The criterion that failed. Default: all of the task's. */
  readonly criterion?: string;
  /** Plan-relative. */
  readonly log?: string;
  /** No agent can fix it, so none is sent. */
  readonly needsPerson?: boolean;
}

/** A done task whose merge the plan's branch no longer holds. */
export interface Unmerged {
  readonly task: string;
  readonly run: string;
  /** The task's own commit. */
  readonly work: string;
}

/** Why a done task goes back after a landing that failed. */
export interface Repair extends Feedback {
  /** From the top of the repository. */
  readonly conflicts: readonly string[];
}

/** These need the plan's folder and nothing else. */
export type JournalEffect =
  | { readonly kind: "record"; readonly event: EventDraft }
  | { readonly kind: "start"; readonly task: string; readonly commit: string; readonly restart?: boolean }
  | { readonly kind: "send_back"; readonly setback: Setback }
  | { readonly kind: "ask"; readonly question: Question }
  | { readonly kind: "withdraw"; readonly questions: readonly Escalation[] }
  | { readonly kind: "park"; readonly needs: readonly Question[] };

export type Effect =
  | JournalEffect
  | { readonly kind: "say"; readonly event: RunEvent }
  | { readonly kind: "end"; readonly result: RunResult }
  | { readonly kind: "publish" }
  | { readonly kind: "read_mail" }
  | { readonly kind: "close_mailbox"; readonly task: string }
  | { readonly kind: "accept_lead_packet" }
  | { readonly kind: "stop_agents"; readonly runs: readonly string[] }
  | { readonly kind: "open_branches" }
  | { readonly kind: "merge_base"; readonly landing: FailedLanding }
  | { readonly kind: "measure_base" }
  | { readonly kind: "move_tip"; readonly commit: string }
  | { readonly kind: "close_branches"; readonly showsResult: boolean }
  | { readonly kind: "restore_branch"; readonly task: string; readonly commit: string }
  | { readonly kind: "clear_tasks"; readonly tasks: readonly string[] }
  | { readonly kind: "clear_locks" }
  | { readonly kind: "try_setup" }
  | { readonly kind: "open_lane"; readonly step: WorkStep }
  | { readonly kind: "try_checks"; readonly task: Task }
  | { readonly kind: "launch_writer"; readonly step: WorkStep; readonly lane: OpenLane }
  | { readonly kind: "try_hidden"; readonly task: Task }
  | { readonly kind: "launch_tester"; readonly step: WorkStep }
  | { readonly kind: "launch_reviewer"; readonly step: ReviewStep }
  | { readonly kind: "attend"; readonly step: WorkStep | ReviewStep; readonly run: Run }
  | { readonly kind: "collect_turn"; readonly run: string; readonly handoff?: Packet["reason"] }
  | { readonly kind: "collect_review"; readonly run: string; readonly step?: ReviewStep }
  | { readonly kind: "capture_again"; readonly turn: Turn }
  | { readonly kind: "rest_account"; readonly account: string }
  | { readonly kind: "run_child"; readonly task: Task }
  | { readonly kind: "merge"; readonly task: Task; readonly turn: Turn; readonly onto: string }
  | { readonly kind: "enqueue"; readonly entry: QueueEntry }
  /** `failures` are those of its earlier gates on the same commit. */
  | { readonly kind: "gate"; readonly candidate: Candidate; readonly failures: readonly CheckFailure[] }
  | { readonly kind: "run_suite"; readonly commit: string }
  | { readonly kind: "rerun"; readonly commit: string }
  | { readonly kind: "land"; readonly candidate: Candidate }
  | { readonly kind: "verify" }
  | {
      readonly kind: "recheck";
      readonly checks: readonly { task: string; criterion: string }[];
      readonly verification: Verification;
    };

export interface TurnEnded {
  readonly kind: "turn_ended";
  readonly collected: Collected;
  readonly captured: Captured;
  /** Why the task is handed on, by the lead's choice or by the agent's packet. */
  readonly handoff?: Packet["reason"];
  /** The turn has shown that its account is at fault, as it was for these tasks. */
  readonly victims?: readonly string[];
  /** Letters came for the task after its brief was written. */
  readonly hasUnreadMail: boolean;
  /** What is wrong with the agent's packet, if only a person can sort it out. */
  readonly damage?: Refusal;
}

export type Happening =
  | { readonly kind: "took_the_lead"; readonly isStandby: boolean }
  | { readonly kind: "branches_opened"; readonly unmerged: readonly Unmerged[] }
  | {
      readonly kind: "base_merged";
      readonly landing: FailedLanding;
      /** The merge, on no branch yet. */
      readonly commit: string;
      readonly repairs: readonly (Repair & { readonly work: string })[];
    }
  | { readonly kind: "step_begun"; readonly step: Step }
  | { readonly kind: "lane_opened"; readonly step: WorkStep; readonly lane: OpenLane }
  | { readonly kind: "launch_refused"; readonly step: WorkStep; readonly refusal: Refusal }
  /** `briefSeq` is the first seq of the journal that a writer's brief does not know. */
  | {
      readonly kind: "launched";
      readonly step: WorkStep | ReviewStep;
      readonly run: Run;
      readonly briefSeq?: number;
    }
  | {
      readonly kind: "agent_stopped";
      readonly step: WorkStep | ReviewStep;
      readonly run: Run;
      readonly handoff?: Packet["reason"];
    }
  | TurnEnded
  | { readonly kind: "captured_again"; readonly turn: Turn; readonly captured: Captured }
  | { readonly kind: "review_ended"; readonly step: ReviewStep; readonly collected: Collected }
  | { readonly kind: "child_ended"; readonly task: Task; readonly failure?: string }
  | { readonly kind: "merged"; readonly candidate: Candidate }
  | {
      readonly kind: "gate_ended";
      readonly candidate: Candidate;
      readonly failed?: FinishStep;
      /** The last message of its agent, if that changed no file. */
      readonly idleWords?: string | undefined;
      readonly hadCompany: boolean;
      readonly failures: readonly CheckFailure[];
    }
  | { readonly kind: "work_refused"; readonly work: Work; readonly refusal: Refusal }
  | { readonly kind: "checks_tried"; readonly task: Task; readonly tried: readonly TriedCheck[] }
  /** `flaked` are the failures that a repeat did not have. */
  | { readonly kind: "checks_settled"; readonly flaked: readonly CheckFailure[] }
  /** `refusal` says why they cannot serve. */
  | {
      readonly kind: "hidden_tried";
      readonly task: Task;
      readonly isTesters: boolean;
      readonly refusal?: Refusal;
    }
  | { readonly kind: "landed"; readonly candidate: Candidate }
  | { readonly kind: "all_done" }
  | { readonly kind: "verified"; readonly verification: Verification }
  | {
      readonly kind: "rechecked";
      readonly results: readonly GateResult[];
      readonly verification: Verification;
    };

/** What an effect ends in: a happening, the end of the lead's term, or nothing. */
export type Sequel = Happening | { readonly kind: "ended"; readonly result: RunResult } | undefined;

export type EffectOf<Kind extends Effect["kind"]> = Extract<Effect, { kind: Kind }>;
export type HappeningOf<Kind extends Happening["kind"]> = Extract<Happening, { kind: Kind }>;

export const record = (event: EventDraft): Effect => ({ kind: "record", event });
export const say = (kind: RunEvent["kind"], text: string, task?: string): Effect => ({
  kind: "say",
  event: { kind, task, text },
});
