/*
 * What a lead and a worker say to each other. The store carries only pointers: the brief goes out with the published
 * records, and the work comes back as a commit.
 *
 *   worker  shows an Offer as the value of its heartbeat
 *   lead    records and publishes a launch, then queues a Job; taking the job back stops it
 *   worker  pushes a Report on top of the work, and queues word of that for whoever leads by then
 */
import type { RunOutcome } from "@dwp/delegation/internal";
import type { Intent } from "@dwp/handoff";
import type { Candidate } from "@dwp/pool";
import type { Store } from "@dwp/succession/internal";
import { isJsonObject } from "@dwp/wire";

export const OFFER_SCHEMA = "dwp/worker-offer/v1";
export const JOB_KIND = "dwp/worker-job/v1";
export const REPORT_SCHEMA = "dwp/worker-report/v1";
export const REPORT_FILE = "report.json";

export interface Offer {
  readonly schema: typeof OFFER_SCHEMA;
  /** New each time that the worker enters, so that a namesake is not taken for it. */
  readonly instance: string;
  readonly lanes: number;
  /** By name: the declared accounts that can start on its machine, as they stand there. */
  readonly accounts: Readonly<Record<string, Pick<Candidate, "capacity" | "leases" | "heldBy">>>;
}

export interface Worker extends Offer {
  readonly name: string;
}

export interface Job {
  /** The delegation id. */
  readonly run: string;
  readonly epoch: number;
  /** The commit to work on. */
  readonly revision: string;
}

export interface Report {
  readonly schema: typeof REPORT_SCHEMA;
  readonly outcome: RunOutcome;
  /** For a packet, if the agent hands its task on. */
  readonly intent?: Intent;
}

export const jobQueue = (instance: string): string => `jobs.${instance}`;
export const reportQueue = (run: string): string => `reports.${run}`;

export async function liveWorkers(store: Store): Promise<Worker[]> {
  return (await store.members()).flatMap(({ name, role, value }) =>
    role === "worker" && isJsonObject(value) && value.schema === OFFER_SCHEMA
      ? { ...(value as unknown as Offer), name }
      : [],
  );
}
