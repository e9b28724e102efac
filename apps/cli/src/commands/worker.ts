import { runWorker } from "@dwp/cluster";
import { locatePublished } from "@dwp/cluster/internal";
import { countOf } from "@dwp/wire";
import { defineCommand, INTERRUPTED } from "../shell/command.ts";
import { openDisplay } from "./run/display.ts";
import { planRef, READ_OPTIONS } from "./shared/plan.ts";
import { processName } from "./shared/self.ts";

export const command = defineCommand({
  summary: "Offer this machine's accounts as lanes to a lead on another",
  options: {
    ...READ_OPTIONS,
    remote: { value: "NAME", default: "origin", help: "the git remote to which the lead publishes" },
    store: { value: "URL", help: "this machine's way to etcd; default: DWP_STORE, else the lead's" },
    account: {
      value: "NAME",
      repeatable: true,
      help: "offer only this account; default: all that can start here",
    },
    lanes: { value: "N", number: "integer", help: "how many agents work here at once; default: 4" },
    as: { value: "NAME", help: "the name under which to work; default: DWP_PANE, else <host>-<pid>" },
  },
  async run({ plan, remote, store, account: accounts, lanes, as: pane }, session) {
    const ref = planRef({ plan: await locatePublished(plan, { ...session, remote }), pane }, session);
    const { onEvent, close } = openDisplay(session);
    const result = await runWorker(ref, {
      ...{ remote, store, accounts, lanes, onEvent },
      name: ref.caller?.name ?? processName(),
      signal: session.interruption(),
    }).finally(close);
    const tally = countOf(result.jobs, "job");
    return result.outcome === "released"
      ? { json: result, text: `The lead has released the plan, after ${tally} here.` }
      : {
          json: result,
          text: `Stopped, after ${tally}. The lead gives the rest to other lanes.`,
          exitCode: INTERRUPTED,
        };
  },
});
