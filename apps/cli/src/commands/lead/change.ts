import { changePlanLead } from "@dwp/handoff/internal";
import { addressOf, callerName, type LeadRecord } from "@dwp/succession";
import type { LeadVerb } from "@dwp/succession/internal";
import { defineCommand, type OptionValues, type Outcome, type Session } from "../../shell/command.ts";
import { warnOfLowCapacity } from "../shared/capacity.ts";
import { stepForPlan, WRITE_OPTIONS } from "../shared/plan.ts";
import { EPOCH_OPTION, EXIT_CODES, LEAD_OPTIONS, leadContext, nameOf } from "./context.ts";

const OPTIONS = {
  ...LEAD_OPTIONS,
  ...WRITE_OPTIONS,
  ...EPOCH_OPTION,
  scope: { value: "LIST", help: "whom herdr-peers may send notices to" },
} as const;

const LIST_OPTIONS = {
  succession: { value: "A,B", help: "who may take over, in order; '' empties the list" },
  lanes: { value: "A,B", help: "who is told of changes; '' empties the list" },
} as const;

const DEEDS = {
  claim: "claimed",
  refresh: "refreshed",
  handover: "handed over",
  takeover: "took over",
  release: "released",
} as const;

export const claim = defineCommand({
  summary: "Lead a plan that has no lead, or change the lists of one that you lead",
  options: { ...OPTIONS, ...LIST_OPTIONS },
  exitCodes: EXIT_CODES,
  run: (options, session) => change({ verb: "claim", ...listsOf(options) }, options, session),
});

export const handover = defineCommand({
  summary: "Pass the lead to another",
  args: { "<to>": "the next lead's name or Herdr address" },
  options: { ...OPTIONS, ...LIST_OPTIONS },
  exitCodes: EXIT_CODES,
  run: (options, session, [to]) =>
    change({ verb: "handover", to: to as string, ...listsOf(options) }, options, session),
});

export const takeover = defineCommand({
  summary: "Replace a lead that is gone",
  options: {
    ...OPTIONS,
    reason: { value: "TEXT", help: "how you know; needed where nothing else shows that it is gone" },
    "ask-timeout": {
      value: "SECONDS",
      number: "decimal",
      help: "when an unanswered ask has timed out; default: 600",
    },
  },
  exitCodes: EXIT_CODES,
  run: (options, session) =>
    change(
      { verb: "takeover", reason: options.reason, askTimeoutSeconds: options["ask-timeout"] },
      options,
      session,
    ),
});

export const release = defineCommand({
  summary: "Leave the plan with no lead",
  options: OPTIONS,
  exitCodes: EXIT_CODES,
  run: (options, session) => change({ verb: "release" }, options, session),
});

async function change(
  verb: LeadVerb,
  options: OptionValues<typeof OPTIONS>,
  session: Session,
): Promise<Outcome> {
  const { ref, choice } = leadContext(options, session);
  const name = nameOf(ref);
  if (verb.verb === "claim" || verb.verb === "takeover") await warnOfLowCapacity(ref, "the lead", session);
  const env = { ...session.env, ...(options.scope !== undefined && { HERDR_PEERS_SCOPE: options.scope }) };
  const request = { verb: { ...verb, epoch: options.epoch }, name, store: choice };
  const { record, via, notices, store } = await changePlanLead({ ...ref, env }, request);

  const { sent, failed, missedNewLead } = notices;
  if (missedNewLead)
    session.warn(`${record.lead} leads now, but has not been told. Tell it to run: dwp lead show`);
  const next = stepForPlan(stepAfter(record, name, session), ref.dir, session);
  const result = `${DEEDS[via]}: plan ${record.plan}, lead ${record.lead ?? "none"}, epoch ${record.epoch}; lead notice sent to ${sent}, failed ${failed}`;
  // A program that reads stdout gets the standard's one line.
  const { isTTY } = process.stdout;
  return {
    json: { record, via, store, notices: { sent, failed }, next },
    text: isTTY ? `${result}\nNext: ${next}` : result,
    next: isTTY ? undefined : next,
    exitCode: missedNewLead ? 1 : 0,
  };
}

function stepAfter({ lead }: LeadRecord, name: string, { env }: Session): string {
  if (lead === null) return "dwp status";
  if (lead !== addressOf(name)) return `stop here; ${lead} goes on with dwp next`;
  // From now on, a write that does not carry the lead's name is refused.
  const naming = callerName(undefined, env) === name ? "" : `export DWP_PANE=${name}; `;
  return `${naming}dwp next`;
}

function listsOf({ succession, lanes }: OptionValues<typeof LIST_OPTIONS>): {
  succession?: string[];
  lanes?: string[];
} {
  const names = (list?: string): string[] | undefined =>
    list?.split(",").filter((name) => name.trim() !== "");
  return { succession: names(succession), lanes: names(lanes) };
}
