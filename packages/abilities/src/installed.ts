import { join } from "node:path";
import { readJsonFile, redactSecrets } from "@dwp/io";
import { orRefusal, printable, Refusal } from "@dwp/wire";
import type { Descriptor } from "./descriptor.ts";
import type { Machine } from "./detect.ts";
import { type AddonStatus, invalidAddon, probeAddon } from "./probe.ts";
import { callTransport } from "./transport-host.ts";

/** The content of the folder's `addon.json`, valid or not. Throws if it cannot be read. */
export function readDescriptor(folder: string): unknown {
  return readJsonFile(join(folder, "addon.json")).value;
}

/** A third party's addon must pass the standard's probe, and its transport must load. */
export async function probeInstalled(key: string, folder: string, machine: Machine): Promise<AddonStatus> {
  const described = orRefusal(() => readDescriptor(folder));
  if (described instanceof Refusal) return invalidAddon([described.message.replace(/\s*\n\s*/g, " ")]);
  // In the repository, a detect command such as `node probe.js` would run the repository's file.
  const status = await probeAddon(key, described, { ...machine, cwd: folder });
  if (!status.compatible) return status;

  const { transport, requires_grants } = described as Descriptor;
  if (!transport) return status;
  const { env, timeoutSeconds } = machine;
  const { problem } = await callTransport(folder, undefined, { cwd: folder, env, timeoutSeconds });
  return problem
    ? { ...status, compatible: false, reason: printable(redactSecrets(problem, env)) }
    : { ...status, transport, requires_grants };
}
