import { recordCancel } from "@dwp/delegation";
import { finishDelegation } from "@dwp/runner/internal";
import { Refusal } from "@dwp/wire";
import { defineCommand, type Outcome, type Session } from "../../shell/command.ts";
import { reportOf } from "./report.ts";
import { EXIT_CODES, ID_ARGUMENT, onlyOne, SELECT_OPTIONS, type Selected, selected } from "./verb.ts";

export const wait = defineCommand({
  summary: "Wait for an agent to end, and show its result",
  args: { "[id]": "the delegation, or its task; default: all that are open" },
  options: SELECT_OPTIONS,
  exitCodes: EXIT_CODES,
  async run(options, session, [named]) {
    const all = selected("open", named, options, session);
    const ours = all.filter(({ run }) => run);
    if (all.length === 1 || ours.length === 0) return waitFor(all[0] as Selected, session);
    const reports = await Promise.all(ours.map((one) => waitFor(one, session)));
    return {
      text: reports.map(({ text }) => text).join("\n\n"),
      json: { delegations: reports.map(({ json }) => json) },
      exitCode: reports.some(({ exitCode }) => exitCode) ? 1 : 0,
    };
  },
});

export const cancel = defineCommand({
  summary: "Stop an agent and all that it started; its work is kept",
  args: ID_ARGUMENT,
  options: {
    reason: { value: "TEXT", default: "on request", help: "why, for the record" },
    ...SELECT_OPTIONS,
  },
  exitCodes: EXIT_CODES,
  async run({ reason, ...options }, session, [named]) {
    const { ref, id, task, run } = onlyOne(selected("open", named, options, session));
    const { warn } = session;
    if (!run) {
      const { state } = await recordCancel(ref, { task, payload: { delegation_id: id, note: reason } });
      warn(`dwp did not start the agent of ${id}, so it has not stopped it.`);
      return { text: `OK: delegation ${id} ${state}`, json: { delegation_id: id, task, state } };
    }
    const finished = await finishDelegation(ref, run, AbortSignal.abort(reason));
    if (finished.outcome.status !== "stopped") warn(`${id} had already ended, so there was nothing to stop.`);
    else if (run.via === "herdr") warn("herdr-peers does not stop the peer: stop it in its pane.");
    return { ...reportOf(finished, ref, session), exitCode: 0 };
  },
});

async function waitFor({ ref, id, task, run }: Selected, session: Session): Promise<Outcome> {
  if (run) return reportOf(await finishDelegation(ref, run), ref, session);
  throw new Refusal({
    code: "not_our_agent",
    message: `dwp did not start the agent of ${id}, so it cannot tell when it ends.`,
    next: `dwp ledger delegate collect --task ${task} --json '{"delegation_id": "${id}", "state": "completed"}'`,
  });
}
