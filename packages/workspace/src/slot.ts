/*
 * A number and a range of ports for each workspace, which no other on this machine has meanwhile. A range is held by
 * listening on the port just below it, so that it is given back when its process ends, however that happens.
 */
import { mkdirSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import * as z from "zod/mini";
import { storedFile } from "./stored.ts";

const PORTS = 20;
/** The ranges lie below the ports that systems give to outgoing connections. */
const [FIRST_PORT, STRIDE, SLOTS] = [20_000, 25, 500];

const slotFile = storedFile("dwp/workspace-slot/v1", () => ({ slot: z.number() }));
const slotPath = (dir: string): string => join(dir, "slot.json");
const portOf = (slot: number): number => FIRST_PORT + STRIDE * slot;

/** By a workspace's `dir`. */
const held = new Map<string, Server>();

export function slotVariables(dir: string): NodeJS.ProcessEnv {
  const slot = slotFile.read(slotPath(dir))?.slot;
  return slot === undefined ? {} : { DWP_SLOT: String(slot), DWP_PORT: String(portOf(slot)) };
}

/** A workspace keeps its slot where it can, since `setup` may have written the ports into its files. */
export async function holdSlot(dir: string): Promise<void> {
  const earlier = slotFile.read(slotPath(dir))?.slot;
  if (held.has(dir) && earlier !== undefined) return;
  releaseSlot(dir);
  for (const slot of [earlier ?? [], Array.from({ length: SLOTS }, (_, at) => at + 1)].flat()) {
    const guard = await listen(portOf(slot) - 1);
    if (guard && (await isFree(portOf(slot)))) {
      held.set(dir, guard);
      mkdirSync(dir, { recursive: true });
      slotFile.write(slotPath(dir), { slot });
      return;
    }
    guard?.close();
  }
}

export function releaseSlot(dir: string): void {
  held.get(dir)?.close();
  held.delete(dir);
}

async function isFree(first: number): Promise<boolean> {
  const servers = await Promise.all(Array.from({ length: PORTS }, (_, at) => listen(first + at)));
  await Promise.all(servers.map((server) => server && new Promise((closed) => server.close(closed))));
  return servers.every(Boolean);
}

async function listen(port: number): Promise<Server | undefined> {
  const { createServer } = await import("node:net");
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.on("error", () => resolve(undefined)).listen({ port, host: "127.0.0.1" }, () => resolve(server));
  });
}
