import type { Problem } from "@dwp/wire";
import { blockerProblems } from "./blocker.ts";
import type { JournalEvent, Payload } from "./types.ts";

type Pair = Payload<"control_pair">;

const problem = (field: string, message: string): Problem[] => [{ path: [field], message }];

/** The rules that tie an event's fields to each other. Its shape has been checked. */
export function ruleProblems(event: JournalEvent): Problem[] {
  return [...trustProblems(event), ...crossFieldProblems(event)];
}

/** The only verdict that a pair's legs allow. */
export function verdictOf(pair: Pick<Pair, "starting_fingerprint" | "old_leg" | "new_leg">): Pair["verdict"] {
  if (pair.starting_fingerprint.dirty !== "" || !pair.old_leg.available) return "control_unavailable";
  return pair.old_leg.outcome === "FAIL" && pair.new_leg.outcome === "PASS"
    ? "discriminating"
    : "non_discriminating";
}

function trustProblems(event: JournalEvent): Problem[] {
  if (!("trust" in event) || event.trust === "asserted") return [];
  if (!event.evidence_path) return problem("evidence_path", `is needed for ${event.trust} evidence`);
  if (event.trust === "observed" && event.actor.kind !== "helper" && event.actor.kind !== "host_adapter") {
    return problem("trust", `observed needs a helper or host_adapter actor, not ${event.actor.kind}`);
  }
  return [];
}

function crossFieldProblems(event: JournalEvent): Problem[] {
  switch (event.type) {
    case "adaptation":
      return event.decision === "refused" && !event.reason
        ? problem("reason", "is needed for a refused adaptation")
        : [];
    case "selection":
      return event.priority_boost && !event.aging ? problem("aging", "is needed for a priority boost") : [];
    case "control_pair":
      return event.verdict === verdictOf(event)
        ? []
        : problem("verdict", `must be ${verdictOf(event)} for these legs`);
    case "view_render":
      return event.digests && Object.keys(event.digests).length === 0
        ? problem("digests", "must not be empty")
        : [];
    case "delegation":
      if (event.state === "launched" && !event.prompt_digest)
        return problem("prompt_digest", "is needed for a launch");
      return event.result_path !== undefined && event.state !== "completed" && event.state !== "failed"
        ? problem("result_path", "belongs only to a completed or failed delegation")
        : [];
    case "blocker":
      return blockerProblems(event);
    default:
      return [];
  }
}
