import type { Refusal } from "@dwp/wire";
import type { LeadRecord } from "./record.ts";
import { denied } from "./refusals.ts";

/** `unknown`: it has no heartbeat to look at, or Herdr shows only a hint that it is gone. */
export type Liveness = "alive" | "gone" | "unknown";

/** What the caller could find out about the others. */
export interface Sightings {
  /** A name that is left out is `unknown`. */
  readonly liveness: ReadonlyMap<string, Liveness>;
  /** The caller's asks that the lead has left unanswered past their timeout. */
  readonly timedOutAsks: number;
}

const ASKS_BEFORE_A_LEAD_IS_LOST = 2;

/** Why the caller may not take the lead, if it may not. */
export function objectionToTakeover(
  { lead, succession }: LeadRecord & { readonly lead: string },
  caller: string,
  reason: string | undefined,
  { liveness, timedOutAsks }: Sightings,
): Refusal | undefined {
  if (lead === caller) return denied("already_the_lead", `${caller} leads this plan already.`);
  const stateOf = (name: string): Liveness => liveness.get(name) ?? "unknown";
  const isListed = succession.includes(caller);

  if (stateOf(lead) === "alive" && !(isListed && reason && timedOutAsks >= ASKS_BEFORE_A_LEAD_IS_LOST)) {
    return denied(
      "lead_alive",
      `The lead, ${lead}, is alive. Only a successor with two timed-out asks and a --reason may depose it.`,
      `Stop ${lead}, or have it hand over or release the plan.`,
    );
  }

  const earlier = isListed ? succession.slice(0, succession.indexOf(caller)) : succession;
  const first = earlier.find((name) => stateOf(name) === "alive" || (!isListed && stateOf(name) !== "gone"));
  if (first !== undefined) {
    return denied(
      isListed ? "earlier_successor" : "not_a_successor",
      isListed
        ? `${first} is alive and comes before ${caller} in the succession.`
        : `${caller} is not in the succession, and ${first} is.`,
      `Let ${first} take over.`,
    );
  }

  const doubtful = [lead, ...earlier].find((name) => stateOf(name) === "unknown");
  if (doubtful === undefined || reason) return undefined;
  return denied(
    "reason_needed",
    `Nothing shows that ${doubtful} is gone.`,
    'If you know that it is, say how: dwp lead takeover --reason "..."',
  );
}
