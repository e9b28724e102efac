import { setTimeout as pause } from "node:timers/promises";
import { foreignPlansBeside } from "@dwp/ledger/folder";
import { type PlanSummary, summarizePlan } from "@dwp/report";
import { canonicalJson } from "@dwp/wire";
import { withPlanFlag } from "@dwp/wire/internal";
import { defineCommand, type Session } from "../../shell/command.ts";
import { planRef, READ_OPTIONS, stepForPlan } from "../shared/plan.ts";
import { colorsFor } from "../shared/style.ts";
import { graphLines } from "./graph.ts";
import { statusText, taskLines } from "./text.ts";

const REFRESH_MS = 500;
const CLEAR_SCREEN = "\u001b[H\u001b[2J";

export const command = defineCommand({
  summary: "Show progress, what each agent is doing, and the spend",
  options: {
    ...READ_OPTIONS,
    graph: { help: "draw the tasks as a graph" },
    watch: { help: "show each change, until the plan is complete or Ctrl-C" },
  },
  async run(options, session) {
    const ref = planRef(options, session);
    if (options.plan === undefined) foreignPlansBeside(ref.dir).forEach(session.warn);
    const colors = colorsFor(session);
    const render = (summary: PlanSummary): string =>
      statusText(summary, (options.graph ? graphLines : taskLines)(summary.tasks, colors), colors);
    const read = async (): Promise<PlanSummary> => {
      const summary = await summarizePlan(ref);
      const next = withPlanFlag(summary.next, options.plan);
      // A plan that was finished while it was watched may be the default no longer.
      return { ...summary, next: summary.complete ? stepForPlan(next, ref.dir, session) : next };
    };
    if (options.watch) return watch(read, render, session);
    const summary = await read();
    return { json: summary, text: render(summary), styled: true };
  },
});

/** It asks again on a timer, because a lead's death shows in no file. As JSON, each change is one line. */
async function watch(
  read: () => Promise<PlanSummary>,
  render: (summary: PlanSummary) => string,
  session: Session,
): Promise<undefined> {
  const signal = session.interruption();
  const redraws = process.stdout.isTTY && session.format === "text";
  let shown = "";
  while (!signal.aborted) {
    const summary = await read();
    const page = session.format === "json" ? canonicalJson(summary) : `${render(summary)}\n`;
    // Where pages pile up, the mere passing of time is no change.
    const news = redraws
      ? page
      : canonicalJson({ ...summary, run: summary.run && { ...summary.run, estimate: null } });
    if (news !== shown) process.stdout.write(`${redraws ? CLEAR_SCREEN : ""}${page}\n`);
    shown = news;
    if (summary.complete && !summary.run) break;
    await pause(REFRESH_MS, undefined, { signal }).catch(() => undefined);
  }
  return undefined;
}
