import { basename, join } from "node:path";
import { findSecret, isFile } from "@dwp/io";
import type { PlanRef } from "@dwp/ledger";
import { assertPlanFolder, HANDOFF_DIR } from "@dwp/ledger/folder";
import { sidecarOf } from "@dwp/ledger/internal";
import { envOf } from "@dwp/ledger/rules";
import { readLead } from "@dwp/succession";
import { inlineJson, instantOf, orThrow, prettyJson, Refusal } from "@dwp/wire";
import { checkoutFacts, contentsOf } from "./checkout.ts";
import { listPackets, planFacts, type StoredPacket, taskIdOf } from "./folder.ts";
import { type Intent, readIntent } from "./intent.ts";
import { PACKET_SCHEMA, type Packet } from "./packet.ts";
import { createFile, inHandoffFolder, type PacketState, saveState, saveView } from "./save.ts";
import { tryRecordTrail } from "./trail.ts";

export interface WriteRequest {
  readonly intent: Intent;
  /** In the checkout that is handed off, which need not be the plan's. */
  readonly cwd: string;
  /** The successor is on another machine, so all the work must be pushed. */
  readonly crossHost?: boolean;
}

/** Writes a packet, which supersedes the pending ones of its task. A refusal creates nothing. */
export async function writePacket(ref: PlanRef, request: WriteRequest): Promise<StoredPacket> {
  assertPlanFolder(ref.dir);
  const intent = orThrow(readIntent(request.intent));
  const checkout = await checkoutFacts(request.cwd);
  const {
    step,
    done = [],
    verified = [],
    not_verified = [],
    open_asks = [],
    decisions = [],
    lanes = [],
  } = intent;
  const led = await leadNow(ref);
  const packet: Packet = {
    ...intent,
    ...(led.lead && { lead: intent.lead ?? led.lead, epoch: intent.epoch ?? led.epoch }),
    ...{ step: step ?? undefined, done, verified, not_verified, open_asks, decisions, lanes },
    task: taskIdOf(ref, intent.task),
    ...planFacts(ref.dir),
    ...checkout,
    schema: PACKET_SCHEMA,
    written_at: instantOf(Date.now()),
  };
  orThrow((request.crossHost ? crossHostRefusal(packet) : undefined) ?? secretRefusal(packet));

  const state = { contents: await contentsOf(checkout), ...led };
  const stored = await inHandoffFolder(ref.dir, () => save(ref.dir, packet, state));
  await tryRecordTrail(ref);
  return stored;
}

function save(planDir: string, packet: Packet, state: PacketState): StoredPacket {
  const earlier = listPackets(planDir).filter(
    ({ task, status }) => task === packet.task && status === "pending",
  );
  const stored = { path: freePath(planDir, packet.task), status: "pending", packet } as const;
  // The state comes first, so that a crash never leaves a packet without it.
  saveState(planDir, stored.path, state);
  createFile(planDir, stored.path, prettyJson(packet));
  const note = `${inlineJson({ by: basename(stored.path), superseded_at: packet.written_at })}\n`;
  for (const { path } of earlier) createFile(planDir, sidecarOf(path, "superseded"), note);
  saveView(planDir, stored);
  return stored;
}

function freePath(planDir: string, task: string): string {
  const time = new Date().toISOString().replace(/[-:.Z]/g, "");
  // If the task's name ended like a sidecar's file name, its packet would be taken for a sidecar.
  const slug = task
    .replace(/[^\w.-]+/g, "_")
    .slice(0, 60)
    .replace(/\.(accepted|superseded)$/, "_$1");
  for (let micros = 0; ; micros += 1) {
    const path = `${HANDOFF_DIR}/${time}${String(micros).padStart(3, "0")}Z-${slug}.json`;
    if (!isFile(join(planDir, path))) return path;
  }
}

/** An agent that is running out must be able to leave a packet even while the store is down. */
async function leadNow(ref: PlanRef): Promise<Pick<PacketState, "lead" | "epoch">> {
  try {
    const record = (await readLead(ref.dir, envOf(ref)))?.record;
    return record?.lead ? { lead: record.lead, epoch: record.epoch } : {};
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    ref.warn?.(`${error.message} The packet is not tied to an epoch.`);
    return {};
  }
}

function crossHostRefusal({ dirty, pushed }: Packet): Refusal | undefined {
  if (dirty.length === 0 && pushed) return undefined;
  return new Refusal({
    kind: "denied",
    code: "not_pushed",
    message: `A handoff to another machine needs a clean, pushed checkout (dirty: ${dirty.length} path(s), pushed: ${pushed ? "True" : "False"}).`,
    next: "Commit the work, push it with git push -u, and write the packet again.",
  });
}

function secretRefusal(packet: Packet): Refusal | undefined {
  const secret = findSecret(packet, "packet");
  return (
    secret &&
    new Refusal({
      kind: "denied",
      code: "secret_found",
      message: `The packet is refused: ${secret.where} carries ${secret.label}.`,
      next: "Name the variable that holds the secret, not its value.",
    })
  );
}
