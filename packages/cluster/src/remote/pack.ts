import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToHeartbeat } from "node:timers/promises";
import { enabledAddons, readConfig } from "@dwp/config";
import { hashFile, isFile } from "@dwp/io";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { readExportManifest } from "@dwp/ledger/folder";
import { assertUndamaged, envOf } from "@dwp/ledger/rules";
import { screenPlanFile } from "@dwp/outcomes/internal";
import { digestOf, prettyJson, sha256 } from "@dwp/wire";
import { writeCommit } from "./commit.ts";
import { type Remote, trackingRef } from "./git-remote.ts";
import { PLAN_FOLDER, PUBLICATION_FILE, PUBLICATION_SCHEMA, type Publication } from "./publication.ts";
import { filesToPublish, type Synced, stampOf } from "./synced.ts";
import { gatherWork, objectsInUse } from "./work.ts";

interface Screened {
  readonly stamps: Record<string, string>;
  readonly redacted: Record<string, string>;
  /** The files that differ from the parent's. */
  readonly changed: Map<string, Buffer>;
}

/** Commits the plan as it stands on top of `parent`, reading only the files that changed. The caller holds the plan lock. */
export async function packPlan(ref: PlanRef, remote: Remote, parent: Synced | undefined): Promise<Synced> {
  const plan = openPlan(ref);
  assertUndamaged(plan.history);
  const { stamps, redacted, changed } = await screenChanges(ref, parent);
  const { name, epoch } = ref.caller ?? {};
  const publication: Publication = {
    schema: PUBLICATION_SCHEMA,
    plan: plan.contract.plan,
    lead: name !== undefined && epoch !== undefined ? { name, epoch } : undefined,
    last_seq: plan.history.head.lastSeq,
    ...(await gatherWork(plan.root, plan.contract.plan, {
      isRun: epoch !== undefined,
      before: parent?.publication,
    })),
    addons: enabledAddons(readConfig({ repository: plan.root })),
    redacted,
  };
  const isSame = parent && digestOf([parent.publication, parent.stamps]) === digestOf([publication, stamps]);
  if (isSame) return parent;

  const { commits, trees } = await objectsInUse(plan);
  const carried = parent ? commitsOf(parent.publication) : [];
  const merged = new Set([...commitsOf(publication), ...commits].filter((id) => !carried.includes(id)));
  const removed = Object.keys(parent?.stamps ?? {}).filter((file) => !(file in stamps));
  const isWhole = Object.keys(stamps).length === changed.size;
  const inPlan = (file: string): string => `${PLAN_FOLDER}/${file}`;
  const commit = await writeCommit(plan.root, {
    ref: trackingRef(remote, publication.plan),
    subject: subjectOf(publication),
    parents: [...(parent ? [parent.commit] : []), ...merged],
    without: isWhole ? undefined : ["trees", ...removed.map(inPlan)],
    files: [
      ...[...changed].map(([file, content]) => [inPlan(file), content] as const),
      [PUBLICATION_FILE, prettyJson(publication)],
    ],
    trees: trees.map((tree) => [`trees/${tree}`, tree]),
  });
  return { commit, publication, stamps };
}

async function screenChanges(ref: PlanRef, parent: Synced | undefined): Promise<Screened> {
  const { dir } = ref;
  const pulled = readExportManifest(dir);
  const screened: Screened = { stamps: {}, redacted: {}, changed: new Map() };
  for (const file of filesToPublish(dir)) {
    const path = join(dir, file);
    if (!isFile(path)) continue;
    // Taken first: a log that grows while it is read is then read again next time.
    screened.stamps[file] = stampOf(dir, file);
    let original = parent?.publication.redacted[file];
    if (screened.stamps[file] !== parent?.stamps[file]) {
      const bytes = readFileSync(path);
      const redacted = screenPlanFile(path, file, envOf(ref), bytes);
      const cameRedacted = pulled?.redacted?.[file] && pulled.files[file] === hashFile(path);
      original = cameRedacted ? pulled.redacted?.[file] : redacted && sha256(bytes);
      screened.changed.set(file, redacted ?? bytes);
      await yieldToHeartbeat();
    }
    if (original) screened.redacted[file] = original;
  }
  return screened;
}

function commitsOf({ work, refs }: Publication): string[] {
  return [work, ...Object.values(refs)];
}

function subjectOf({ plan, last_seq, lead }: Publication): string {
  return `${plan} up to event ${last_seq}${lead ? `, from ${lead.name} at epoch ${lead.epoch}` : ""}`;
}
