import { homedir } from "node:os";
import { type AddonEntry, isAddonKey, recordedAddons, setAddon } from "@dwp/config";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import type { Json } from "@dwp/wire";
import type { Session } from "../../shell/command.ts";

/** A shipped addon is switched in the repository's file. A third party's is the person's to trust, in their own. */
export async function switchAddon(
  repository: string,
  key: string,
  entry: AddonEntry,
  session: Session,
): Promise<Json> {
  if (isAddonKey(key)) return setAddon(repository, key, entry);
  if (isDelegate(session.env)) throw depthRefusal("act for a person");
  const recorded = await setAddon(homedir(), key, entry);
  session.progress(
    `${key} is a third party's addon, so this is kept in ~/.dwp/config.json, for every repository.`,
  );
  // This repository may have turned it off.
  if (entry.enabled && recordedAddons(repository).includes(key)) await setAddon(repository, key, entry);
  return recorded;
}
