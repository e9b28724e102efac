import { type TaskState, taskStates } from "@dwp/ledger";
import type { Candidate } from "@dwp/pool";
import { runStatusOf } from "@dwp/report/internal";
import type { RunView } from "@dwp/swarm/internal";
import { laneLines, oneLine, runFacts } from "../status/run.ts";

const STATES: readonly TaskState[] = ["done", "in_progress", "ready", "waiting", "blocked"];
const BAR_WIDTH = 20;

/** The live view: tasks, capacity, the queue, spend and lanes, as plain lines. */
export function viewLines({ plan, epoch, live, accounts, standbys }: RunView, now: number): string[] {
  const states = [...taskStates(plan).values()];
  const count = (wanted: TaskState): number => states.filter((state) => state === wanted).length;
  const filled = Math.round((BAR_WIDTH * count("done")) / Math.max(1, states.length));
  const tasks = STATES.filter(count).map((state) => `${count(state)} ${state.replace("_", " ")}`);
  const run = runStatusOf(plan, live, now);
  return [
    `${plan.contract.plan}  epoch ${epoch}${standbys.length > 0 ? `, standby ${standbys.join(", ")}` : ""}`,
    `tasks     ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)}  ${tasks.join(", ")}`,
    `capacity  ${accounts.map(capacityText).join("  ")}`,
    ...runFacts(run).map(([label, text]) => `${label.toLowerCase().padEnd(10)}${oneLine(text)}`),
    ...laneLines(run.lanes, now),
  ];
}

function capacityText({ account, capacity: { verdict, headroom_pct }, unavailable }: Candidate): string {
  if (unavailable) return `${account.name} unavailable`;
  return `${account.name} ${verdict}${headroom_pct === null ? "" : ` ${Math.floor(headroom_pct)}%`}`;
}
