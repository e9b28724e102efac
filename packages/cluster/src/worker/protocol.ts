/*
 * What a lead and a worker say to each other. The store carries only pointers: the brief goes out with the published
 * records, and the work comes back as a commit.
 *
 *   worker  shows an Offer as the value of its heartbeat
 *   lead    records and publishes a launch, then queues a Job; taking the job back stops it
 *   worker  pushes a Report on top of the work, and queues word of that for whoever leads by then
 */
import { isRunOutcome, type RunOutcome } from "@dwp/delegation/internal";
import { type Intent, readIntent } from "@dwp/handoff";
import type { Candidate, Capacity } from "@dwp/pool";
import type { Message, Store } from "@dwp/succession/internal";
import { type Instant, Refusal } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { objectId } from "../remote/publication.ts";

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

function capacitySchema(): z.ZodMiniType<Capacity> {
  return z.object({
    account: z.string(),
    verdict: z.enum(["ok", "low", "critical", "unknown"]),
    headroom_pct: z.nullable(z.number()),
    binding_window: z.nullable(z.string()),
    resets_at: z.nullable(z.custom<Instant>((value) => typeof value === "string")),
    source: z.nullable(z.enum(["ak", "program", "agent", "limit"])),
    capped: z.boolean(),
    thresholds: z.object({ low: z.number(), critical: z.number() }),
    reason: z.nullable(z.string()),
  });
}

const isOffer = lazyGuard<Offer>(() =>
  z.object({
    schema: z.literal(OFFER_SCHEMA),
    instance: z.string(),
    lanes: z.int(),
    accounts: z.record(
      z.string(),
      z.object({ capacity: capacitySchema(), leases: z.int(), heldBy: z.optional(z.string()) }),
    ),
  }),
);

export const isJob: (value: unknown) => value is Job = lazyGuard<Job>(() =>
  z.object({ run: z.string(), epoch: z.int(), revision: objectId() }),
);

const isReport = lazyGuard<Report>(() =>
  z.object({
    schema: z.literal(REPORT_SCHEMA),
    outcome: z.custom<RunOutcome>(isRunOutcome),
    intent: z.optional(z.custom<Intent>((value) => !(readIntent(value) instanceof Refusal))),
  }),
);

/** A worker whose offer cannot be read is given no work. */
export async function liveWorkers(store: Store): Promise<Worker[]> {
  return (await store.members()).flatMap(({ name, role, value }) =>
    role === "worker" && isOffer(value) ? { ...(value as Offer), name } : [],
  );
}

/** A job that cannot be read cannot be answered either. The worker leaves, which the lead notices. */
export function jobOf({ body, from }: Message): Job {
  if (isJob(body)) return body;
  throw new Refusal({
    code: "invalid_message",
    message: `The job that ${from} sent cannot be read.`,
    next: "Run the same release of dwp on every machine, and start the worker again.",
  });
}

/** If it cannot be read, how the run ended is unknown. */
export function readReport(text: string): Report {
  const lost: RunOutcome = {
    status: "lost",
    reason: "its worker's report is damaged",
    text: "",
    started: true,
  };
  return parseIfValid(text, isReport) ?? { schema: REPORT_SCHEMA, outcome: lost };
}
