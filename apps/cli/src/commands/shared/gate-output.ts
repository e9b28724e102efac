import type { GateResult } from "@dwp/ledger";
import type { Session } from "../../shell/command.ts";

export function gateJson({ exitCode, reason, report: _report, ...rest }: GateResult): object {
  return { ...rest, exit_code: exitCode, reason: reason ?? null };
}

/** Puts a failed run's last output on screen, and then why dwp failed it, if it did. */
export function showFailure(
  { exitCode, tail, reason }: Pick<GateResult, "exitCode" | "tail" | "reason">,
  session: Session,
): void {
  if (exitCode === 0) return;
  if (tail !== "") session.progress(tail);
  if (reason) session.progress(reason);
}
