/* The strings of the standard that carry meaning, and the keys under which the ledger indexes its records. */
import type { Policy } from "@dwp/contract";
import { folderOfCheck } from "@dwp/contract/internal";
import { canonicalJson, sha256 } from "@dwp/wire";

export const REVIEW_STATES: readonly string[] = ["clean", "critical", "missing", "error", "incomplete"];

export const SIGNOFF_COMMAND = "signoff (asserted, not executed)";
export const TERMINAL_MARKER = "human authority marker: interactive confirmation";

/** Exit codes that say nothing of what a check tests: timeout, empty pass, cannot run, not found. */
const INCONCLUSIVE_EXITS = new Set([124, 125, 126, 127]);

export function isRealFailure(exitCode: number): boolean {
  return exitCode > 0 && !INCONCLUSIVE_EXITS.has(exitCode);
}

/** Names a check's text. An event's `command` cannot, since it is cut to 500 characters. */
export function checkKey(check: string): string {
  return sha256(check).slice(0, 16);
}

/** Names a criterion's check. One command in two folders, or with other variables, is two checks. */
export function criterionKey({ policy }: { policy: Policy }, criterion: string, check: string): string {
  const [folder, variables] = [folderOfCheck(policy, criterion), policy.checks?.[criterion]?.env];
  return checkKey(folder || variables ? canonicalJson({ check, folder, variables }) : check);
}

export function runKey(task: string, criterion: string): string {
  return `${task} ${criterion}`;
}

export function amendmentTag(revision: number, contractId: string): string {
  return `amendment to revision ${revision} contract ${contractId}`;
}

export function announcedContract(note: string | undefined): string | undefined {
  return /amendment to revision \d+ contract ([0-9a-f]{64})/.exec(note ?? "")?.[1];
}

export function uncontrolledStatement(criterion: string): string {
  return `§5.1.4 control missing: ${criterion} closed on ordinary evidence with no declared control (declare regression/discrimination, or exempt with a rationale)`;
}

/** Whole ids only: `AC-a` is not named by a text that holds `AC-api`. */
export function criteriaNamedIn(...texts: string[]): string[] {
  return texts.flatMap((text) => text.match(/\bAC-[a-z0-9]+(?:-[a-z0-9]+)*/g) ?? []);
}

/** The topics of escalations that every `dwp run` looks at afresh, so that nobody has to answer them. */
const CIRCUMSTANCES = [
  "capacity",
  "accounts",
  "budget",
  "checkout",
  "contract",
  "verify",
  "stopped",
  "crashes",
] as const;

export type Circumstance = (typeof CIRCUMSTANCES)[number];

export function isCircumstance(topic: string | undefined): boolean {
  return CIRCUMSTANCES.some((known) => known === topic);
}

/** Only a bare yes: "yes, but rename it first" is work for an agent. */
export function isAgreement(answer: string): boolean {
  return /^\s*(yes|pass)[.!]?\s*$/i.test(answer);
}
