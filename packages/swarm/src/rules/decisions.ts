import type { Fold } from "@dwp/journal";
import type { Decision } from "@dwp/mail";
import { decisionMade } from "@dwp/mail/internal";

/** More than any brief has room for. */
const KEPT = 100;

/** The choices that agents have lately made for themselves, oldest first. */
export const decisionsFold: Fold<Decision[]> = {
  name: "decisions",
  initial: () => [],
  apply(decisions, entry): void {
    const decision = decisionMade.read(entry);
    if (decision && decisions.push(decision) > KEPT) decisions.shift();
  },
};
