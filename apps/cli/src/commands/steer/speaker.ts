/* Whose word a person's verb records. */
import type { PlanRef } from "@dwp/ledger";
import type { Session } from "../../shell/command.ts";
import { confirmAtTerminal, personName } from "../shared/confirm.ts";

export interface Claim {
  readonly by?: string;
  readonly relayedBy?: string;
}

export interface Speaker {
  readonly authority: string;
  readonly confirmed: boolean;
  readonly relayedBy?: string;
}

export const BY_OPTION = {
  by: { value: "NAME", help: "the person who says so; default: git's user.name" },
} as const;

export function speakerOf(options: { readonly by?: string; readonly "relayed-by"?: string }): Claim {
  return { by: options.by, relayedBy: options["relayed-by"] };
}

/** Asks the question where there is a terminal. */
export async function confirmSpeaker(
  question: string,
  ref: PlanRef,
  claim: Claim,
  session: Session,
): Promise<Speaker> {
  const confirmed = claim.relayedBy === undefined && (await confirmAtTerminal(question, session));
  return speakerFor(ref, claim, confirmed, session);
}

/** For a verb that widens nothing, and so needs no second yes. */
export function presentSpeaker(ref: PlanRef, claim: Claim, session: Session): Promise<Speaker> {
  return speakerFor(ref, claim, process.stdin.isTTY === true, session);
}

async function speakerFor(
  ref: PlanRef,
  claim: Claim,
  confirmed: boolean,
  session: Session,
): Promise<Speaker> {
  // A caller with a pane and no terminal is an agent, whatever it says.
  const relayedBy = claim.relayedBy ?? (confirmed ? undefined : ref.caller?.name);
  return { authority: claim.by ?? (await personName(session)), confirmed, relayedBy };
}

export function howSaid({ confirmed, relayedBy }: Speaker): string {
  return relayedBy ? `, relayed by ${relayedBy}` : confirmed ? "" : ", unconfirmed (no terminal)";
}
