/* Account leases across machines. The process that runs an agent holds the lease, so it ends when that process does. */
import { randomUUID } from "node:crypto";
import { type Account, type Candidate, isExclusive } from "@dwp/pool";
import type { Store } from "@dwp/succession/internal";
import { isJsonObject } from "@dwp/wire";
import type { AgentHost } from "./host.ts";

/** `host`, with each lease also taken in the store, where the plan's other machines see it. */
export function withSharedLeases(host: AgentHost, store: Store, holder: string): AgentHost {
  return {
    ...host,
    async survey(pool): Promise<Candidate[]> {
      const [candidates, leases] = await Promise.all([host.survey(pool), store.leases()]);
      return candidates.map((candidate) => {
        const lease = leases.find(({ name }) => name === soleKey(candidate.account));
        const heldBy = lease && isJsonObject(lease.value) ? String(lease.value.holder) : undefined;
        return { ...candidate, heldBy: candidate.heldBy ?? heldBy };
      });
    },
    async lease(account, task, place): ReturnType<AgentHost["lease"]> {
      const key = isExclusive(account) ? soleKey(account) : `${soleKey(account)}/${randomUUID()}`;
      const shared = await store.lease(key, { holder, task });
      const release = shared && (await host.lease(account, task, place));
      if (release) return () => Promise.all([release(), shared.release()]);
      await shared?.release();
      return undefined;
    },
  };
}

const soleKey = ({ name }: Account): string => `account/${name}`;
