/* What a clone needs before it can serve a plan that another clone has published. */
import { readConfig, setAddon } from "@dwp/config";
import type { Plan } from "@dwp/ledger";
import type { Store } from "@dwp/succession/internal";
import { Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import type { Say } from "../host/progress.ts";
import type { Publication } from "./publication.ts";

/** The person turned `direct` on for this pool, in a config that does not travel. A setting on this machine stands. */
export async function enableDirect(plan: Plan, { addons }: Publication, say: Say): Promise<void> {
  if (!addons.includes("direct") || readConfig({ repository: plan.root }).addons.direct.source !== null)
    return;
  await setAddon(plan.root, "direct", { enabled: true }, { keepExisting: true });
  say("notice", "enabled the addon direct in .dwp/config.json, as it is where the plan was published");
}

/** A lead record in a file is this clone's alone. */
export function sharedStoreRefusal(store: Store, remote: string, role: string): Refusal | undefined {
  if (store.spansMachines) return undefined;
  return new Refusal({
    code: "store_not_shared",
    message: `This plan's lead record is not in etcd, so ${role} cannot see a lead in another clone.`,
    next: `Start the lead with: dwp run --remote ${shellWord(remote)} --store etcd://HOST:PORT`,
  });
}
