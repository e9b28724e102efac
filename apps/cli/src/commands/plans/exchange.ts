import { type Pulled, pullPlan, pushPlan } from "@dwp/cluster";
import { locatePublished } from "@dwp/cluster/internal";
import { countOf, Refusal, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { defineCommand } from "../../shell/command.ts";
import { planRef, WRITE_OPTIONS } from "../shared/plan.ts";

const OPTIONS = {
  ...WRITE_OPTIONS,
  remote: { value: "NAME", default: "origin", help: "the git remote" },
} as const;

export const push = defineCommand({
  summary: "Publish a plan's records and its work under refs/dwp/ of a git remote",
  options: OPTIONS,
  async run(options, session) {
    const { lastSeq, ...pushed } = await pushPlan(planRef(options, session), options.remote);
    const { plan, remote, work, redacted } = pushed;
    if (redacted.length > 0) session.warn(`Secrets were redacted from ${someOf(redacted)}.`);
    return {
      json: { ...pushed, last_seq: lastSeq },
      text: `${remote} has ${plan} up to event ${lastSeq}, and its work up to commit ${work.slice(0, 12)}.`,
    };
  },
});

export const pull = defineCommand({
  summary: "Fetch a plan's records and its work from a git remote",
  options: {
    ...OPTIONS,
    "set-aside": {
      help: "if both sides have moved on, go on from the remote's and keep a copy of this one's",
    },
  },
  async run(options, session) {
    const { remote } = options;
    const dir = await locatePublished(options.plan, { ...session, remote });
    const ref = planRef({ ...options, plan: dir }, session);
    const pulled = await pullPlan(ref, { remote, setAside: options["set-aside"] });
    const { newEvents, keptAside, isCheckedOut, ...rest } = pulled;
    const text = describe(pulled);
    if (keptAside.length > 0) session.warn(`What had not been published is kept in ${someOf(keptAside)}.`);
    return {
      json: { ...rest, path: dir, new_events: newEvents, checked_out: isCheckedOut, kept_aside: keptAside },
      text,
    };
  },
});

function describe({ plan, remote, outcome, newEvents, branch, isCheckedOut }: Pulled): string {
  const pushCommand = `dwp plans push --plan ${plan} --remote ${shellWord(remote)}`;
  switch (outcome) {
    case "pulled":
      return `Pulled ${countOf(newEvents, "new event")} of ${plan} from ${remote}. Its work is on the branch ${branch}.${isCheckedOut ? "" : `\nNext: git switch ${branch}`}`;
    case "current":
      return `${plan} is up to date with ${remote}.`;
    case "ahead":
      return `${plan} is ahead of ${remote}, so there is nothing to pull.\nNext: ${pushCommand}`;
    case "unpublished":
      throw new Refusal({
        code: "not_published",
        message: `${plan} has not been published to ${remote}.`,
        next: pushCommand,
      });
  }
}
