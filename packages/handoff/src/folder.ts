/* Reading the plan's handoff folder. */
import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isDirectory, isFile, readJsonFile } from "@dwp/io";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { assertPlanFolder, HANDOFF_DIR, hasContract } from "@dwp/ledger/folder";
import { fieldsOf, type PacketFile, packetFiles } from "@dwp/ledger/internal";
import { findTask, liveDocument, standingCompletion } from "@dwp/ledger/queries";
import { describeProblems, isJsonObject, type JsonObject, Refusal, stringOf, unlessRefused } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { type Packet, packetFormat } from "./packet.ts";

export interface PacketSummary extends PacketFile {
  /** Missing if the file is broken. */
  readonly task: string | undefined;
  readonly reason: string | undefined;
  /** The author's pane. */
  readonly author: string | undefined;
}

export interface StoredPacket extends PacketFile {
  readonly packet: Packet;
}

export interface PacketChoice {
  /** A packet's file: absolute, or relative to `cwd`, to the plan or to its handoff folder. Default: the newest. */
  readonly packet?: string;
  readonly cwd?: string;
  /** Only this task's packets. */
  readonly task?: string;
  readonly pending?: boolean;
}

/** Oldest first. It never fails on a broken file. */
export function listPackets(planDir: string): PacketSummary[] {
  return packetFiles(planDir).map((file) => {
    const { task, reason, from } = fieldsOf(planDir, file.path);
    const author = stringOf(isJsonObject(from) ? from.pane : undefined)?.trim() || undefined;
    return { ...file, task: stringOf(task), reason: stringOf(reason), author };
  });
}

/** The packets that still wait for a successor: one whose task has been finished since does not. */
export function waitingPackets(ref: PlanRef): PacketSummary[] {
  const pending = listPackets(ref.dir).filter(({ status }) => status === "pending");
  const isOutdated = pending.length > 0 ? outdatedTest(ref) : () => false;
  return pending.filter((packet) => !isOutdated(packet));
}

export function hasWaitingPacket(ref: PlanRef, task: string): boolean {
  return waitingPackets(ref).some((packet) => packet.task === task);
}

export function findPacket(
  ref: PlanRef,
  { packet, cwd = ref.dir, task, pending }: PacketChoice = {},
): StoredPacket | undefined {
  assertPlanFolder(ref.dir);
  const all = listPackets(ref.dir);
  const id = task && taskIdOf(ref, task);
  const candidates =
    packet === undefined
      ? all.filter((one) => task === undefined || one.task === task || one.task === id)
      : [named(ref.dir, all, packet, cwd)];
  const found = candidates.findLast(({ status }) => !pending || status === "pending");
  return found && { path: found.path, status: found.status, packet: readPacket(ref.dir, found.path) };
}

/** Tests whether a packet's task is finished. A lead's packet never counts as finished, whichever task it names. */
export function outdatedTest(ref: PlanRef): (packet: Pick<PacketSummary, "task" | "reason">) => boolean {
  const plan = ledgerPlan(ref);
  return ({ task: id = "", reason }) => {
    const task = plan?.index.tasks.get(id);
    return reason !== "lead_handover" && Boolean(plan && task && standingCompletion(plan, task));
  };
}

/** `api` is `T-api`, as in every other command. A name that the plan does not know is kept. */
export function taskIdOf(ref: PlanRef, name: string): string {
  const plan = name.startsWith("T-") ? undefined : ledgerPlan(ref);
  const task = plan && findTask(plan, name);
  return !task || task instanceof Refusal ? name : task.id;
}

/** The live contract as it is stored, in whatever generation; empty if the plan has none. */
export function contractFields(planDir: string): JsonObject {
  const value = hasContract(planDir) ? liveDocument(planDir).value : undefined;
  return isJsonObject(value) ? value : {};
}

export function planFacts(planDir: string): Pick<Packet, "plan" | "contract_id"> {
  return {
    plan: basename(resolve(planDir)),
    contract_id: stringOf(contractFields(planDir).contract_id) ?? null,
  };
}

/** Packets also serve plans that the ledger does not. */
function ledgerPlan(ref: PlanRef): Plan | undefined {
  return unlessRefused(() => openPlan(ref));
}

function named(planDir: string, all: readonly PacketSummary[], given: string, cwd: string): PacketSummary {
  const folder = resolve(planDir, HANDOFF_DIR);
  const path = [cwd, planDir, folder].map((base) => resolve(base, given)).find(isFile);
  const isInFolder = path && isDirectory(folder) && realpathSync(dirname(path)) === realpathSync(folder);
  const found = isInFolder && all.find((packet) => basename(packet.path) === basename(path));
  if (found) return found;
  throw new Refusal({
    code: "packet_not_found",
    message: path
      ? `${given} is not a packet: a packet is a .json file in ${folder}, other than a sidecar.`
      : `packet not found: ${given}`,
    next: "Leave out --packet to take the newest.",
  });
}

/** Lenient where acceptance has a refusal of its own, and where the reference writes what its schema forbids. */
function readPacket(planDir: string, path: string): Packet {
  const document = readJsonFile(join(planDir, path));
  const stored = z.extend(packetFormat(), {
    schema: z.string(),
    step: z.optional(z.nullable(z.string())),
    from: z.optional(z.record(z.string(), z.string())),
  });
  const checked = validate(stored, document.value);
  if (checked.ok) return checked.value as Packet;
  throw new Refusal({
    code: "invalid_packet",
    message: describeProblems("packet", checked.problems, document).join("\n"),
    next: "Write a new packet for the task with dwp handoff write, or delete this one.",
  });
}
