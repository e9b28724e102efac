import { redactSecrets } from "@dwp/io";
import type { EventDraft } from "@dwp/journal";
import { cut, isJsonObject, type Json } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import { fieldsOf, type PacketFile, packetFiles, sidecarOf } from "../plans/packets.ts";
import { handoffAccepted, handoffWritten } from "../records/statements.ts";
import { runKey } from "../records/vocabulary.ts";
import { standingCompletion } from "../rules/window.ts";

/**
 * The observations that the plan's packets still lack. Lanes and the reference write and accept packets without
 * the journal, so each write begins with these: no later run or completion can then overlook a handoff.
 */
export function unrecordedHandoffs(plan: Plan): EventDraft[] {
  return packetFiles(plan.dir).flatMap((file) => {
    const recorded = plan.records.packets.get(file.path);
    const isUpToDate = recorded === (file.status === "accepted" ? "accepted" : "written");
    return isUpToDate || recorded === "accepted" ? [] : observationsOf(plan, file, recorded === undefined);
  });
}

function observationsOf(plan: Plan, { path, status }: PacketFile, isNew: boolean): EventDraft[] {
  const fields = fieldsOf(plan.dir, path);
  const [task, reason] = [wordOf(fields.task), wordOf(fields.reason)];
  if (task === undefined || redactSecrets(path) !== path) return [];
  const from = isJsonObject(fields.from) ? wordOf(fields.from.pane) : undefined;
  const drafts = isNew ? [handoffWritten.draft({ task, packet: path, reason, from })] : [];
  if (status === "accepted") {
    const acceptance = fieldsOf(plan.dir, sidecarOf(path, "accepted"));
    const by = wordOf(acceptance.by ?? fieldsOf(plan.dir, sidecarOf(path, "state")).accepted_by);
    const evidenceFrom = firstSurvivingSeq(plan, task, reason, String(acceptance.accepted_at));
    drafts.push(handoffAccepted.draft({ task, packet: path, by, evidence_from: evidenceFrom }));
  }
  return drafts.map((draft) => ({ ...draft, evidence_path: path }));
}

/** The seq from which the task's recorded evidence still counts after this handoff. Undefined if none of it does. */
function firstSurvivingSeq(
  plan: Plan,
  taskId: string,
  reason: string | undefined,
  acceptedAt: string,
): number | undefined {
  const task = plan.index.tasks.get(taskId);
  if (!task) return undefined;
  // A lead's packet has to name some task, and does not reopen a finished one.
  if (reason === "lead_handover" && standingCompletion(plan, task)) return 0;
  // Only the reference can have run a gate after an acceptance without recording the acceptance first.
  const laterSeqs = task.gate_intent
    .flatMap(({ criterion }) =>
      Object.values(plan.records.runs.get(runKey(taskId, criterion))?.latestPass ?? {}),
    )
    .filter(({ mark, ts }) => mark === undefined && Date.parse(ts) > Date.parse(acceptedAt))
    .map(({ seq }) => seq);
  return laterSeqs.length > 0 ? Math.min(...laterSeqs) : undefined;
}

function wordOf(value: Json | undefined): string | undefined {
  return typeof value === "string" ? cut(redactSecrets(value), 200) : undefined;
}
