import { rootOf } from "@dwp/ledger/folder";
import { snapshotFold, type Transaction, transact, writeSnapshot } from "@dwp/ledger/internal";
import { type Books, openReservations, resourceFold } from "@dwp/resources";
import { decideLimitTurn, decideSettlement, type Recording } from "@dwp/resources/internal";
import { orThrow, type Refusal, someOf } from "@dwp/wire";
import { defineCommand, type OptionValues, type Outcome, type Session } from "../../shell/command.ts";
import { ABILITY_OPTIONS, abilitiesIn } from "../shared/abilities.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";

const OPTIONS = {
  detail: { value: "TEXT", help: "why, for the record" },
  ...WRITE_OPTIONS,
  ...ABILITY_OPTIONS,
} as const;

const LIMIT_OPTIONS = {
  limit: { value: "ID", required: true, help: "a limit of the contract" },
  ...OPTIONS,
} as const;

export const exhaust = defineCommand({
  summary: "Record that a limit is used up, and stop dispatch until it is recovered",
  options: LIMIT_OPTIONS,
  run: (options, session) =>
    record("exhaustion", options, session, (books) =>
      decideLimitTurn(books, { ...options, turn: "exhausted" }),
    ),
});

export const recover = defineCommand({
  summary: "Lift a limit's hold",
  options: LIMIT_OPTIONS,
  run: (options, session) =>
    record("recovery", options, session, (books) =>
      decideLimitTurn(books, { ...options, turn: "recovered" }),
    ),
});

export const settle = defineCommand({
  summary: "Settle a reservation, once",
  options: {
    key: { value: "KEY", required: true, help: "seq-<n> of an adaptation, or a delegation id" },
    disposition: {
      value: "HOW",
      required: true,
      help: "released (no longer counts) or committed (still does)",
    },
    ...OPTIONS,
  },
  run: (options, session) =>
    record("settlement", options, session, ({ state }) => {
      const recording = orThrow(decideSettlement(state, options));
      const open = openReservations(state);
      if ("draft" in recording && !open.includes(options.key)) {
        session.warn(`${options.key} names no open reservation (open: ${someOf(open) || "none"})`);
      }
      return recording;
    }),
});

async function record(
  noun: "exhaustion" | "recovery" | "settlement",
  options: OptionValues<typeof OPTIONS>,
  session: Session,
  decide: (books: Books) => Recording | Refusal,
): Promise<Outcome> {
  const ref = planRef(options, session);
  await abilitiesIn(rootOf(ref.dir), options, session);
  const write = ({ plan, append }: Transaction): { seq: number; appended: boolean } => {
    const recording = orThrow(decide({ contract: plan.contract, state: plan.history.stateOf(resourceFold) }));
    const { seq } = "draft" in recording ? append(recording.draft) : recording;
    // Work stops here, so whoever resumes it needs a snapshot of how far it got.
    if (noun === "exhaustion") writeSnapshot(plan);
    return { seq, appended: "draft" in recording };
  };
  const result = await transact(ref, { folds: [resourceFold, snapshotFold] }, write);
  return { json: result, text: `OK: ${noun} recorded at seq ${result.seq}` };
}
