import { dirname, resolve } from "node:path";
import { listPlans, type PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { readLead } from "@dwp/succession";
import { openStore } from "@dwp/succession/internal";
import { Refusal } from "@dwp/wire";

/** Whether another plan of this repository has a `dwp run` that is alive on this machine. */
export async function hasRival(ref: PlanRef): Promise<boolean> {
  const others = listPlans(dirname(ref.dir)).filter(({ dir }) => dir !== resolve(ref.dir));
  for (const { dir } of others) if (await localLeadOf(dir, envOf(ref))) return true;
  return false;
}

async function localLeadOf(dir: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { DWP_STORE: _ours, ...own } = env;
  try {
    if (!(await readLead(dir, own))?.record.lead) return undefined;
    const store = await openStore(dir, { env: own });
    const [record, members] = [await store.record(), await store.members()];
    return members.find(({ name, isHere }) => name === record?.lead && isHere)?.name;
  } catch (error) {
    // A lead whose store cannot be asked has had to stop.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
