/* What `dwp report --format json` prints, and all that the two renderers know of a plan. */
import type { Trust } from "@dwp/contract";
import type { Delegation } from "@dwp/delegation";
import type { ProofStrength, TaskState } from "@dwp/ledger";
import type { InvariantStanding } from "@dwp/ledger/queries";
import type { Finding, Note } from "@dwp/outcomes";
import type { Instant } from "@dwp/wire";
import type { LimitSummary, PlanSummary } from "../status/summary.ts";

export const REPORT_SCHEMA = "dwp/report/v1";

export interface Report {
  readonly schema: typeof REPORT_SCHEMA;
  readonly plan: string;
  readonly goal: string;
  readonly revision: number;
  readonly contract_id: string;
  readonly approved_by: string | null;
  readonly events: number;
  /** The earliest and latest times in the journal. A report never reads the clock. */
  readonly from: Instant | null;
  readonly to: Instant | null;
  readonly verdict: ReportState;
  /** What a person should look at, the most pressing first. */
  readonly attention: readonly Look[];
  /** What `dwp verify` finds wrong. */
  readonly findings: readonly Finding[];
  readonly blockers: readonly string[];
  readonly caveats: readonly Note[];
  readonly review: { readonly state: string; readonly finding: string } | null;
  readonly landed: PlanSummary["landed"];
  readonly next: string;
  /** Prerequisites come first. */
  readonly tasks: readonly TaskReport[];
  readonly invariants: readonly Invariant[];
  readonly budget: readonly Spend[];
  readonly gates: readonly GateRun[];
  readonly agent_runs: readonly AgentRun[];
  readonly reviews: readonly Review[];
  readonly setbacks: readonly Setback[];
  readonly instructions: readonly Instruction[];
  readonly handoffs: readonly Handoff[];
  readonly epochs: readonly Epoch[];
  readonly amendments: readonly Amendment[];
  readonly decisions: readonly Decision[];
  readonly escalations: readonly Escalation[];
}

/** `unsound`: the records do not verify, whatever they say of the tasks. */
export type ReportState = "complete" | "in_progress" | "blocked" | "unsound";

/** An event's place in the journal. */
export interface Moment {
  readonly seq: number;
  readonly at: Instant;
}

export interface Look {
  /**
   * `problem`: the records do not verify. `question`: it waits for an answer. `stopped`: for `dwp redo`. `parked`: for the
   * next run. `obstacle`: anything else that stops work. The last three are about the work itself.
   */
  readonly kind: "problem" | "question" | "stopped" | "parked" | "obstacle" | "finding" | "doubt" | "proof";
  readonly task: string | null;
  readonly message: string;
  /** The command that deals with it. */
  readonly next: string | null;
  /** Of the escalation, if it is one. */
  readonly seq: number | null;
}

export interface TaskReport {
  readonly id: string;
  readonly title: string;
  readonly description: string | null;
  readonly state: TaskState;
  readonly after: readonly string[];
  /** Of its newest attempt. */
  readonly started: Moment | null;
  readonly done: Moment | null;
  readonly criteria: readonly Evidence[];
  /** The last message of the last agent that finished it. It proves nothing. */
  readonly summary: string | null;
  /** Null until it is done. */
  readonly proof: ProofStrength | null;
  /** The evidence for each doubt that nobody has accepted. */
  readonly doubts: readonly string[];
  /** Oldest first. A task that was sent back after its merge has several. */
  readonly changes: readonly Change[];
}

/** `git diff FROM TO` shows it whole. */
export interface Change {
  readonly from: string;
  readonly to: string;
  /** `unmerged`: on the task's branch. `by_hand`: all that changed in the checkout between its start and its last check. */
  readonly kind: "merged" | "unmerged" | "by_hand";
  readonly files: readonly ChangedFile[];
}

export interface ChangedFile {
  /** From the top of the repository. */
  readonly path: string;
  readonly renamed_from: string | null;
  readonly status: "added" | "changed" | "deleted";
  /** Null for a binary file. */
  readonly lines: { readonly added: number; readonly removed: number } | null;
  /** Null if they were not read. */
  readonly hunks: readonly Hunk[] | null;
}

export interface Hunk {
  readonly old_start: number;
  readonly new_start: number;
  /** Its lines, each led by `+`, `-` or a space. */
  readonly text: string;
}

export interface Review extends Moment {
  /** Null for the Final Review. */
  readonly task: string | null;
  readonly state: string;
  readonly finding: string;
  /** The reviewer's run, whose `message` has all that it found. */
  readonly run: string | null;
}

/** Work that went back to an agent. */
export interface Setback extends Moment {
  readonly task: string;
  readonly cause: string;
  readonly detail: string | null;
}

/** What a person said with `dwp tell` or `dwp redo`. */
export interface Instruction extends Moment {
  readonly task: string;
  readonly by: string;
  readonly text: string;
}

export interface Evidence {
  readonly id: string;
  readonly statement: string;
  readonly check: string;
  readonly satisfied: boolean;
  /** How it closed, or why it is open. */
  readonly mechanism: string;
  /** The run that counts, or else the newest one. */
  readonly run: (GateRun & { readonly by: string; readonly log: Log | null }) | null;
  /** `log` is that of the old leg, in which the check must fail. */
  readonly control: {
    readonly seq: number;
    readonly verdict: string;
    readonly trust: Trust;
    readonly log: Log | null;
  } | null;
}

export interface Invariant extends Pick<InvariantStanding, "id" | "statement" | "state"> {
  /** Null until it has a result. */
  readonly trust: Trust | null;
}

/** `spent` is what the journal measured, even where the limit is advisory. */
export interface Spend extends LimitSummary {
  /** The newest reading that is only somebody's word. */
  readonly asserted: number | null;
}

export interface Log {
  readonly path: string;
  /** Null if the file is missing or lies outside the plan. */
  readonly tail: string | null;
  readonly truncated: boolean;
}

export interface GateRun extends Moment {
  readonly task: string;
  readonly criterion: string;
  readonly exit_code: number;
  readonly trust: Trust;
}

export interface AgentRun {
  readonly id: string;
  readonly task: string;
  readonly account: string;
  readonly mode: "worktree" | "in_place" | "read_only";
  readonly role: "writer" | "reviewer" | "planner" | "tester";
  readonly state: Delegation["state"];
  /** How the agent itself ended, such as `usage_limit`, if dwp ran it. */
  readonly status: string | null;
  readonly started: Moment;
  readonly ended: Moment | null;
  readonly cost_usd: number | null;
  readonly tokens: number | null;
  /** Why it did not finish. */
  readonly reason: string | null;
  /** Its last message. */
  readonly message: string | null;
}

export interface Handoff {
  readonly packet: string;
  readonly status: "pending" | "accepted" | "superseded";
  readonly task: string | null;
  readonly reason: string | null;
  readonly from: string | null;
  readonly to: string | null;
  /** Null until the journal records the packet. */
  readonly recorded: Moment | null;
  /** Null if the packet cannot be read. */
  readonly content: PacketContent | null;
}

export interface PacketContent {
  readonly branch: string;
  readonly head: string;
  readonly pushed: boolean;
  readonly dirty: readonly string[];
  readonly step: string | null;
  readonly done: readonly string[];
  readonly verified: readonly string[];
  readonly next: readonly string[];
  readonly not_verified: readonly string[];
  readonly open_asks: readonly string[];
  readonly decisions: readonly string[];
  readonly lanes: readonly string[];
}

export interface Epoch extends Moment {
  readonly epoch: number;
  readonly via: "claim" | "handover" | "takeover" | "release";
  readonly lead: string | null;
  readonly previous: string | null;
  readonly reason: string | null;
  /** The old lead's packet, if it left one. */
  readonly packet: string | null;
}

export interface Amendment extends Moment {
  readonly by: string;
  readonly reason: string;
  readonly before: string;
  readonly after: string;
  readonly tasks: readonly string[];
  /** The criteria whose earlier evidence no longer counts. */
  readonly invalidated: readonly string[];
}

export interface Decision extends Moment {
  readonly task: string | null;
  readonly by: string;
  readonly options: readonly string[];
  readonly choice: string;
  readonly reason: string;
  readonly undo: string;
}

export interface Escalation extends Moment {
  readonly task: string | null;
  readonly class: string;
  /** What it is about, where dwp itself asked. */
  readonly topic: string | null;
  readonly question: string;
  readonly answer: {
    readonly text: string;
    readonly by: string;
    /** `relayed`: `by` is the agent that passed it on. `withdrawn`: dwp found that the question no longer arises. */
    readonly standing: "confirmed" | "unconfirmed" | "relayed" | "withdrawn";
  } | null;
}
