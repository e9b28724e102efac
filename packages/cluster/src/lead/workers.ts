import { needsAttention } from "@dwp/delegation/internal";
import { type Account, type Candidate, isExclusive } from "@dwp/pool";
import type { Store } from "@dwp/succession/internal";
import { digestOf } from "@dwp/wire";
import type { AgentHost } from "../host/host.ts";
import { withSharedLeases } from "../host/shared-leases.ts";
import { liveWorkers, type Worker } from "../worker/protocol.ts";
import { type Dispatcher, dispatch } from "./dispatch.ts";

/** By task: where its next or present run is, if that is on a worker. */
type Bookings = Map<string, { readonly worker: Worker; readonly account: string }>;

/**
 * The lead's machine and its workers, as one host. An account that a worker offers works there, except in the
 * serial lane, for which the lead's own machine is asked first.
 */
export function withWorkers(thisMachine: AgentHost, lead: Dispatcher): AgentHost {
  const { store } = lead;
  const local = withSharedLeases(thisMachine, store, lead.leadership.caller.name);
  const bookings: Bookings = new Map();
  const failuresHere = new Map<string, string>();
  let here: readonly Candidate[] = [];
  let seen: string | undefined;
  return {
    async survey(pool): Promise<Candidate[]> {
      here = (await local.survey(pool)).map((one) => ({
        ...one,
        unavailable: one.unavailable ?? failuresHere.get(one.account.name),
      }));
      return withOffers(here, store, bookings);
    },
    async hasChanged(): Promise<boolean> {
      const earlier = seen;
      seen = digestOf(await Promise.all([liveWorkers(store), store.leases()]));
      return seen !== earlier;
    },
    async lease(account, task, place): ReturnType<AgentHost["lease"]> {
      const offering = offeringOf(await liveWorkers(store), account, bookings);
      const startsHere = here.some((one) => one.account.name === account.name && !one.unavailable);
      const staysHere = offering.length === 0 || place === "in_place";
      if (startsHere && staysHere) return local.lease(account, task, place);
      const worker = offering.find((one) => !obstacleOf(one, account, bookings));
      if (!worker) return undefined;
      bookings.set(task, { worker, account: account.name });
      return async () => bookings.delete(task);
    },
    async execute(plan, run, account, options): ReturnType<AgentHost["execute"]> {
      const worker = bookings.get(run.task)?.worker;
      if (worker) return dispatch(lead, { plan, run, account, worker, signal: options.signal });
      // A successor must know of every agent that may have spent something.
      await lead.publish();
      const outcome = await local.execute(plan, run, account, options);
      if (!needsAttention(outcome)) return outcome;
      // It may be logged in only on a worker, so the lead must not give up on the account itself.
      failuresHere.set(account.name, outcome.reason ?? "its agent did not start");
      return { ...outcome, status: "stopped" };
    },
  };
}

/** The accounts as they stand on this machine, overlaid with what the workers say of those that they offer. */
export async function withOffers(
  here: readonly Candidate[],
  store: Store,
  bookings: Bookings = new Map(),
): Promise<Candidate[]> {
  const workers = await liveWorkers(store);
  return here.map((candidate) => {
    const { account, capacity } = candidate;
    const offering = offeringOf(workers, account, bookings);
    const worker = offering.find((one) => !obstacleOf(one, account, bookings)) ?? offering[0];
    const offered = worker?.accounts[account.name];
    if (!worker || !offered) return candidate;
    return {
      account,
      // A limit is the account's, on whichever machine it was hit.
      capacity: capacity.source === "limit" ? capacity : offered.capacity,
      leases: Math.max(
        offered.leases,
        [...bookings.values()].filter((one) => one.account === account.name).length,
      ),
      heldBy: candidate.heldBy ?? obstacleOf(worker, account, bookings),
    };
  });
}

/** The least busy first. */
function offeringOf(workers: readonly Worker[], { name }: Account, bookings: Bookings): Worker[] {
  return workers
    .filter(({ accounts }) => Object.hasOwn(accounts, name))
    .sort((a, b) => loadOf(a, bookings) - loadOf(b, bookings));
}

/** Who holds the account, as far as that worker is concerned. */
function obstacleOf(worker: Worker, account: Account, bookings: Bookings): string | undefined {
  if (loadOf(worker, bookings) >= worker.lanes) return `${worker.name}, whose lanes are full`;
  const rival = isExclusive(account) && [...bookings.values()].find((one) => one.account === account.name);
  return rival ? rival.worker.name : worker.accounts[account.name]?.heldBy;
}

function loadOf({ instance }: Worker, bookings: Bookings): number {
  return [...bookings.values()].filter(({ worker }) => worker.instance === instance).length;
}
