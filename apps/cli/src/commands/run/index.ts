import { DURATION, secondsOf } from "@dwp/authoring";
import { locatePublished } from "@dwp/cluster/internal";
import type { RunOptions } from "@dwp/swarm";
import { forecastRun } from "@dwp/swarm/internal";
import { shellWord } from "@dwp/wire/shell";
import { defineCommand } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { planRef, READ_OPTIONS, stepForPlan } from "../shared/plan.ts";
import { processName, selfCommand } from "../shared/self.ts";
import { runDetached } from "./detach.ts";
import { forecastOutcome } from "./outcome.ts";
import { watchedRun } from "./watched.ts";

export const command = defineCommand({
  summary: "Have agents finish the plan, with nobody at the keyboard",
  options: {
    ...READ_OPTIONS,
    lanes: { value: "N", number: "integer", help: "how many agents work beside each other; default: 4" },
    checks: {
      value: "N",
      number: "integer",
      help: "how many checks run beside each other; default: --lanes",
    },
    as: { value: "NAME", help: "the name under which to lead; default: DWP_PANE, else <host>-<pid>" },
    standby: { help: "wait as the lead's successor, and lead when it hands over or is lost" },
    account: { value: "NAME", help: "keep this account for the serial lane, and watch it as the lead's own" },
    store: { value: "URL", help: "where the lead record is kept: file, or etcd://HOST:PORT" },
    remote: { value: "NAME", help: "the git remote through which other machines share the plan" },
    horizon: {
      value: "TIME",
      help: "how long to wait for a spent pool's reset, such as 90m; default: 0, or 8 days with --detach",
    },
    stay: { help: "never switch your checkout to the result; default: the setting run.stay" },
    detach: { help: "run in the background, with a deputy that takes over if the lead dies or hangs" },
    "dry-run": { help: "check everything, and print who would do what" },
  },
  async run(options, session) {
    const { remote } = options;
    const mayFetch = remote !== undefined && !options["dry-run"];
    const plan = mayFetch ? await locatePublished(options.plan, { ...session, remote }) : options.plan;
    const ref = planRef({ plan, pane: options.as }, session);
    const resume = stepForPlan(
      remote === undefined ? "dwp run" : `dwp run --remote ${shellWord(remote)}`,
      ref.dir,
      session,
    );
    const settings: RunOptions = {
      name: ref.caller?.name ?? processName(),
      self: selfCommand(),
      lanes: options.lanes,
      checks: options.checks,
      standby: options.standby,
      account: options.account,
      store: options.store,
      remote,
      stay: options.stay || undefined,
      horizonSeconds: horizonOf(options.horizon),
    };
    if (options["dry-run"]) return forecastOutcome(await forecastRun(ref, settings), resume);
    if (options.detach) return runDetached(ref, settings, session);

    return watchedRun(ref, settings, resume, session);
  },
});

function horizonOf(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(given)) return Number(given);
  if (DURATION.test(given)) return secondsOf(given);
  throw usageError(
    `--horizon must be a length of time, not '${given}'.`,
    "Pass seconds, or a time such as 90m or 5h.",
  );
}
