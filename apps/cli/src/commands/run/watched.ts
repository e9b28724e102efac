import { openPlan, type PlanRef } from "@dwp/ledger";
import { Notifier } from "@dwp/report/internal/watch";
import { type RunOptions, runPlan } from "@dwp/swarm";
import { ordersIn, type RunView } from "@dwp/swarm/internal";
import type { Outcome, Session } from "../../shell/command.ts";
import { failureText } from "../../shell/output.ts";
import { withAccounts } from "../shared/accounts.ts";
import { openDisplay } from "./display.ts";
import { runOutcome } from "./outcome.ts";

/** Runs the plan with its progress on the terminal, and with word to a person who has walked away. */
export async function watchedRun(
  ref: PlanRef,
  settings: RunOptions,
  resume: string,
  session: Session,
): Promise<Outcome | undefined> {
  const notifier = new Notifier(session.env, session.warn);
  try {
    const result = await withAccounts(ref, session, () => {
      const display = openDisplay(session);
      const { onEvent, warn, close } = display;
      const onView = (view: RunView): void => {
        display.onView?.(view);
        notifier.see(view.plan);
      };
      return runPlan(
        { ...ref, warn },
        { ...settings, signal: session.interruption(), onEvent, onView },
      ).finally(close);
    });
    // A deputy that was never needed has nothing to add to the log.
    if (result.outcome === "released" && ordersIn(session.env)?.lead) return undefined;
    const outcome = await runOutcome(ref, result, resume, session);
    await notifier.end(result.outcome, outcome.text ?? "", openPlan(ref));
    return outcome;
  } catch (error) {
    await notifier.end("failed", failureText(error));
    throw error;
  }
}
