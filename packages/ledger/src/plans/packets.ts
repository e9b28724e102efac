/* Where handoff packets lie. `@dwp/handoff` writes them; the ledger must know which were accepted. */
import { join } from "node:path";
import { isFile, listDir, readJsonFile } from "@dwp/io";
import { isJsonObject, type JsonObject, unlessRefused } from "@dwp/wire";

export const HANDOFF_DIR = "analysis_results/handoff";

/** The standard takes any other `.json` file in the folder for a packet, so ours has no such ending. */
const SIDECARS = { accepted: ".accepted.json", superseded: ".superseded.json", state: ".state" } as const;

export interface PacketFile {
  /** Relative to the plan. */
  readonly path: string;
  readonly status: "pending" | "accepted" | "superseded";
}

/** Oldest first. */
export function packetFiles(planDir: string): PacketFile[] {
  const names = new Set(listDir(join(planDir, HANDOFF_DIR)));
  const isPacket = (name: string): boolean =>
    name.endsWith(".json") && !Object.values(SIDECARS).some((ending) => name.endsWith(ending));
  return [...names].filter(isPacket).map((name) => ({
    path: `${HANDOFF_DIR}/${name}`,
    status:
      (["accepted", "superseded"] as const).find((kind) => names.has(sidecarOf(name, kind))) ?? "pending",
  }));
}

export function sidecarOf(packetPath: string, kind: keyof typeof SIDECARS): string {
  return packetPath.replace(/\.json$/, SIDECARS[kind]);
}

/** What can be read of a file that others write, such as a packet. A broken one must not stop the plan. */
export function fieldsOf(planDir: string, path: string): JsonObject {
  const file = join(planDir, path);
  const value = isFile(file) ? unlessRefused(() => readJsonFile(file).value) : undefined;
  return isJsonObject(value) ? value : {};
}
