import { ADDON_KEYS, type AddonKey, type Config, readConfig, recordedAddons, setAddon } from "@dwp/config";
import { detectPaths, findOnPath, type Machine } from "./detect.ts";
import { machineOf } from "./effective.ts";
import { versionIn } from "./probe.ts";
import { descriptorOf, isBuiltIn } from "./shipped.ts";

export interface BackfillRequest {
  readonly repository: string;
  readonly home?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Without it, nothing is written. */
  readonly write?: boolean;
}

export interface BackfillFinding {
  readonly key: AddonKey;
  /**
   * The repository's file applies to everyone who clones it, so it enables only an addon that lives in the
   * repository.
   */
  readonly verdict: "enable" | "machine_only" | "disabled_by_user";
  readonly version: string | null;
}

/** Finds installed addons that the repository's file does not name. None is enabled, so none is run. */
export async function backfill(request: BackfillRequest): Promise<BackfillFinding[]> {
  const recorded = recordedAddons(request.repository);
  const config = readConfig(request);
  const findings = ADDON_KEYS.filter((key) => !recorded.includes(key) && !isBuiltIn(key)).flatMap(
    (key) => lookFor(key, config, machineOf(request)) ?? [],
  );
  for (const { key, verdict, version } of findings) {
    if (!request.write || verdict !== "enable") continue;
    const note = `back-filled on upgrade: already installed (detected ${version ?? "present"})`;
    const entry = { enabled: true, version: version ?? undefined, note };
    await setAddon(request.repository, key, entry, { keepExisting: true });
  }
  return findings;
}

function lookFor(key: AddonKey, config: Config, machine: Machine): BackfillFinding | undefined {
  const { detect } = descriptorOf(key);
  const onMachine: BackfillFinding = { key, verdict: "machine_only", version: null };
  if (detect.command)
    return findOnPath(detect.command.replace(/ .*/, ""), machine.env) ? onMachine : undefined;

  const found = detectPaths(detect, machine);
  if (!found.detected) return undefined;
  if (detect.paths?.every((path) => path.startsWith("~/"))) return onMachine;
  const { enabled, source } = config.addons[key];
  const verdict = source !== null && !enabled ? "disabled_by_user" : "enable";
  return { key, verdict, version: versionIn(found.output) };
}
