import type { Trust } from "@dwp/contract";
import type { Actor, Payload } from "@dwp/journal";
import type { CheckHistory } from "./check-history.ts";
import type { Scrutiny } from "./examinations.ts";
import type { HiddenTests } from "./hidden-tests.ts";
import type { Landings } from "./landings.ts";
import type { InvariantMark, PairMark, RunMark } from "./marks.ts";

/** What the journal says, indexed. It knows no contract, so an amendment never forces a replay. */
export interface Records {
  readonly approvals: Approval[];
  readonly amendments: AmendmentRecord[];
  /** By criterion: the seq of the last amendment in force that voided its evidence. */
  readonly floors: Map<string, number>;
  /** By task: its newest attempt. */
  readonly attempts: Map<string, Attempt>;
  /** By `runKey`. */
  readonly runs: Map<string, Runs>;
  /** By criterion, oldest first; only the most recent few. */
  readonly pairs: Map<string, readonly Pair[]>;
  /** The `checkKey` of each check that has been seen to fail. */
  readonly failedChecks: Set<string>;
  /** By `checkKey`: the seq at which a check passed a planted defect, until it next catches one. */
  readonly missedDefects: Map<string, number>;
  readonly checks: CheckHistory;
  readonly invariants: Map<string, InvariantResults>;
  /** By id, in launch order. */
  readonly delegations: Map<string, DelegationRecord>;
  /** The one that is active, in a v8 plan. */
  blocker?: Blocker;
  /** By the seq that raised them. */
  readonly escalations: Map<number, Escalation>;
  /** By each criterion that one names. */
  readonly reconciliations: Map<string, Reconciliation>;
  /** By a handoff packet's path: the last of its steps that the journal has recorded. */
  readonly packets: Map<string, "written" | "accepted">;
  /** By task. */
  readonly scrutinies: Map<string, Scrutiny>;
  /** By task: those that were last seen to fail on the old code. */
  readonly hiddenTests: Map<string, HiddenTests>;
  /** The criteria of no task that a person has signed off, each with the seq. */
  readonly signedOff: Map<string, number>;
  /** By task, oldest first: what the person has told its agents. */
  readonly told: Map<string, readonly Told[]>;
  /** The newest request to stop the run. */
  stop?: AskedStop;
  review?: RecordedReview;
  /** The newest review that is not of one task's diff. */
  planReview?: RecordedReview;
  /** The newest critical review of the whole plan, until a clean one follows it. */
  critical?: RecordedReview;
  /** The newest declaration of the plan's accounts. */
  pool?: DeclaredPool;
  landings: Landings;
  /** The commit at which the plan's first task started, or the one that it has taken in after a failed landing. */
  base?: string;
  lastStartSeq?: number;
}

export interface AskedStop {
  readonly seq: number;
  readonly by: Actor;
  /** The turns that are under way are not waited for. */
  readonly now: boolean;
}

export interface Told {
  readonly seq: number;
  readonly ts: string;
  /** An agent, if it relayed the words. */
  readonly by: Actor;
  readonly text: string;
}

export interface Approval {
  readonly seq: number;
  readonly ts: string;
  readonly contractId: string;
  readonly authority: string;
  readonly mechanism: Payload<"approval">["mechanism"];
  /** A terminal confirmed it. */
  readonly confirmed: boolean;
}

export interface AmendmentRecord {
  readonly seq: number;
  readonly authority: string;
  /** The id of the revision that it brings in. It is in force once that id is approved. */
  readonly announces: string | undefined;
  readonly invalidated: readonly string[];
  readonly affectedTasks: readonly string[];
  /** The criteria that its text names. */
  readonly names: readonly string[];
}

export interface Reconciliation {
  readonly seq: number;
  readonly authority: string;
  /** A person recorded it. Anyone can put a person's name in `authority`. */
  readonly byPerson: boolean;
  readonly confirmed: boolean;
}

/** One go at a task, from a `task_start` to the next. */
export interface Attempt {
  readonly startSeq: number;
  readonly startedAt: string;
  /** What a repeated start compares. The commit and the tree are known only if dwp started it. */
  readonly began: {
    readonly by: string;
    readonly contractId: string;
    readonly head?: string;
    readonly tree?: string;
  };
  /** Where a control's old leg runs. */
  readonly fingerprint: Payload<"task_start">["fingerprint"];
  /** How many uncommitted paths that revision saved. */
  readonly savedPaths: number;
  /** The tree that scope is judged from, if dwp started the attempt. */
  readonly baseline: string | undefined;
  /** The same for the ignored files that the policy protects. */
  readonly ignored: string | undefined;
  /** dwp wrote its start or one of its runs. If not, the reference's rule judges it. */
  readonly ours: boolean;
  /** An agent that dwp started has worked in it. */
  readonly byAgent: boolean;
  /** The task's instructions were amended after it, and its last agent, had started. */
  readonly isOutdated?: boolean;
  /** The seq of the last accepted handoff, or 0. */
  readonly handoffSeq: number;
  /** `complete` accepted it, and no run has failed since. */
  readonly done?: { readonly seq: number; readonly ts: string; readonly criteria: readonly string[] };
  /** `complete` has accepted it at some time. */
  readonly everDone: boolean;
  /** The paths outside the contract's scope that changed, as of the last `complete`. */
  readonly outOfScope: readonly string[];
  /** Under `scope: plan`, the changed paths that the task does not name. */
  readonly pastForecast: readonly string[];
  /** The protected paths that a pull changed. */
  readonly pulledProtected: readonly string[];
  /** The new files outside the task's scope that its agent left, as of its last turn. */
  readonly setAside: readonly string[];
  /** Likewise, the tracked files outside it that its agent changed. */
  readonly strays: readonly string[];
  /** The protected files that had uncommitted edits when its baseline was taken. */
  readonly protectedAtStart: readonly string[];
  /** The tree before and after each recent run that changed it. */
  readonly treesAroundRuns: readonly (readonly [before: string, after: string])[];
  /** The criteria already noted as having no control. */
  readonly uncontrolled: ReadonlySet<string>;
}

export interface Run {
  readonly seq: number;
  readonly ts: string;
  readonly exitCode: number;
  readonly trust: Trust;
  readonly command: string;
  readonly evidencePath: string | undefined;
  readonly actor: Actor;
  /** What dwp sealed into the event. Absent if the reference wrote it, or if it was edited. */
  readonly mark: RunMark | undefined;
  readonly edited: boolean;
}

/** The runs of one criterion of one task. */
export interface Runs {
  readonly latest: Readonly<Partial<Record<Trust, Run>>>;
  readonly latestPass: Readonly<Partial<Record<Trust, Run>>>;
  /** Only the most recent few. */
  readonly seqs: readonly number[];
}

export interface Pair {
  readonly seq: number;
  readonly verdict: Payload<"control_pair">["verdict"];
  readonly trust: Trust;
  readonly evidencePath: string | undefined;
  readonly newLog: string;
  readonly artifacts: readonly string[];
  readonly mark: PairMark | undefined;
}

export interface InvariantResult {
  readonly seq: number;
  readonly passed: boolean;
  readonly statement: string;
  /** Present if dwp ran the invariant's check. */
  readonly mark: InvariantMark | undefined;
}

export interface InvariantResults {
  readonly latest: InvariantResult;
  readonly latestChecked: InvariantResult | undefined;
}

export interface DelegationRecord {
  readonly id: string;
  readonly launchSeq: number;
  readonly seq: number;
  readonly task: string;
  readonly state: Payload<"delegation">["state"];
}

export interface Escalation {
  readonly seq: number;
  readonly ts: string;
  /** Absent if it concerns the whole plan. */
  readonly task: string | undefined;
  readonly class: string;
  readonly question: string;
  /** Set where `dwp run` itself asked: what about. */
  readonly topic?: string;
  /** Set where it is a v8 blocker: who may lift it. */
  readonly resolver?: "lead" | "human";
  readonly answer?: {
    readonly seq: number;
    readonly text: string;
    readonly by: Actor;
    readonly confirmed: boolean;
  };
}

export interface Blocker extends Required<Pick<Payload<"blocker">, "task" | "reason" | "needs" | "class">> {
  /** Absent means `human`. */
  readonly resolver?: "lead" | "human";
  /** Of the newest raise, and of its escalation. */
  readonly seq: number;
  /** When its task was first blocked. */
  readonly since: string;
}

export interface RecordedReview {
  readonly seq: number;
  readonly state: string;
  readonly finding: string;
}

export interface DeclaredPool {
  readonly digest: string;
  readonly authority: string;
  readonly confirmed: boolean;
}
