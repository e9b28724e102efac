import { byCodePoint } from "@dwp/wire";
import type { ContextManifest, DeadEnd } from "./types.ts";

export const MARKDOWN_TITLE = "# Context manifest";

/** The manifest for reading. It hides no part of the mandatory sections. */
export function manifestMarkdown(manifest: ContextManifest): string {
  const { plan, task, as_of, contract_revision, next_action, freshness, history_triggers = [] } = manifest;
  const blocks = [
    `${MARKDOWN_TITLE} — ${plan} / ${task}`,
    `Revision ${contract_revision}, as of seq ${as_of.last_seq}${as_of.event_ts && ` (${as_of.event_ts})`}.`,
    ...section("Authorization", authorizationItems(manifest)),
    ...section("Repository rules", ruleItems(manifest)),
    ...section("Acceptance", acceptanceItems(manifest)),
    ...section("Evidence", manifest.evidence.map(evidenceItem)),
    "## Next action",
    `1. ${inline(next_action.action)}`,
    ...section("Dead ends", manifest.dead_ends.map(deadEndItem)),
    ...section("Touched surface", surfaceItems(manifest)),
    ...section(
      "History to load",
      history_triggers.filter(({ trigger }) => trigger !== "none").map((it) => `${it.trigger}: ${it.loads}`),
    ),
    freshness.rule,
    `Freshness fingerprint: \`${freshness.inputs_fingerprint}\``,
  ];
  return `${blocks.join("\n\n")}\n`;
}

function section(title: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`## ${title}`, items.map((item) => `- ${inline(item)}`).join("\n")];
}

/**
 * On one line and with no live tag, text from a contract or a journal cannot open a section or hide one.
 * `markdownText` would escape more, and spoil the globs and commands that an agent copies from the source.
 */
function inline(text: string): string {
  return text.replace(/[\r\n\u2028\u2029]+/g, " ").replace(/<(?=[A-Za-z/!?])/g, "\\<");
}

const listed = (items: readonly string[]): string => items.join(", ") || "none";

function authorizationItems({ authorization }: ContextManifest): string[] {
  const { approvals, contract_authorization: terms, permissions } = authorization;
  return [
    ...approvals.map(
      ({ authority, mechanism, ts, seq }) => `approved by ${authority} (${mechanism}) at ${ts}, seq ${seq}`,
    ),
    ...(approvals.length === 0 ? ["NOT APPROVED"] : []),
    ...terms.consent_checkpoints.map((checkpoint) => `consent checkpoint: ${checkpoint}`),
    `authority: ${terms.authority} (${terms.mechanism}, ${terms.timestamp})`,
    `boundaries: ${terms.boundaries}`,
    `granted: ${listed(permissions.granted)}`,
    `not granted: ${listed(permissions.not_granted)}`,
  ];
}

function ruleItems({ repository_rules: { scope, invariants, dependencies } }: ContextManifest): string[] {
  return [
    `allowed paths: ${listed(scope.allowed_paths)}`,
    `allowed command classes: ${listed(scope.allowed_command_classes)}`,
    `forbidden operations: ${listed(scope.forbidden_operations)}`,
    ...invariants.map(({ id, state, statement }) => `invariant ${id} (${state}): ${statement}`),
    ...dependencies.map(({ name, kind, detail }) => `dependency ${name} (${kind}): ${detail}`),
  ];
}

function acceptanceItems({ acceptance }: ContextManifest): string[] {
  if (acceptance.length === 0) return ["no criterion belongs first to this task"];
  return acceptance.map(
    ({ criterion, satisfied, mechanism }) =>
      `${criterion}: ${satisfied ? `satisfied (${mechanism})` : mechanism}`,
  );
}

function evidenceItem(evidence: ContextManifest["evidence"][number]): string {
  const { criterion, seq, trust, evidence_path: path, pointer_resolves: resolves } = evidence;
  return `seq ${seq} for ${criterion} (${trust}) — ${path}${resolves ? "" : " (MISSING ON DISK)"}`;
}

/** @public */
export function deadEndItem({ seq, kind, aged_out, cause, ...facts }: DeadEnd): string {
  const { command, exit_code, subject, reason, criterion } = facts;
  const what = command ? `${command} exited ${exit_code}` : subject ? `${subject}: ${reason}` : criterion;
  return `seq ${seq} ${kind}${aged_out ? ` [${aged_out}]` : ""} — ${cause} (${what})`;
}

function surfaceItems({ touched_surface: { files, widen_reasons } }: ContextManifest): string[] {
  return [
    ...Object.keys(files)
      .sort(byCodePoint)
      .map((path) => `${path}: ${files[path] ?? "MISSING ON DISK"}`),
    ...widen_reasons.map((reason) => `widen discovery: ${reason}`),
  ];
}
