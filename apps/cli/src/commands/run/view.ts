import { type Plan, type TaskState, taskStates } from "@dwp/ledger";
import type { Candidate } from "@dwp/pool";
import { recordedQuantities, resourceFold } from "@dwp/resources";
import type { RunView } from "@dwp/swarm/internal";
import { columns } from "../shared/style.ts";

const STATES: readonly TaskState[] = ["done", "in_progress", "ready", "waiting", "blocked"];
const BAR_WIDTH = 20;

/** The live view: tasks, lanes, capacity and spend, as plain lines. */
export function viewLines({ plan, epoch, running, accounts, standbys }: RunView, now: number): string[] {
  const states = [...taskStates(plan).values()];
  const count = (wanted: TaskState): number => states.filter((state) => state === wanted).length;
  const filled = Math.round((BAR_WIDTH * count("done")) / Math.max(1, states.length));
  const tasks = STATES.filter(count).map((state) => `${count(state)} ${state.replace("_", " ")}`);
  const lanes = running.map(({ step, since }) => [
    `  ${step.task?.id ?? "the plan"}`,
    activityOf(step),
    "account" in step ? step.account.name : "",
    elapsed(now - since),
  ]);
  return [
    `${plan.contract.plan}  epoch ${epoch}${standbys.length > 0 ? `, standby ${standbys.join(", ")}` : ""}`,
    `tasks     ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)}  ${tasks.join(", ")}`,
    `capacity  ${accounts.map(capacityText).join("  ")}`,
    `spend     ${spendText(plan) || "none reported"}`,
    ...(lanes.length > 0 ? columns(lanes).split("\n") : []),
  ];
}

/** Empty if no agent has reported its usage. The plan must have been opened with `resourceFold`. */
export function spendText({ history }: Plan): string {
  const { cost_usd: usd, provider_tokens: tokens } = recordedQuantities(history.stateOf(resourceFold));
  const parts = [
    usd.value !== null && `${Number(usd.value).toFixed(2)} USD`,
    tokens.value !== null && `${Number(tokens.value).toLocaleString("en-US")} tokens`,
  ];
  return parts.filter(Boolean).join(", ");
}

function activityOf(step: RunView["running"][number]["step"]): string {
  if (step.kind === "work") return step.place === "lane" ? "works in a lane" : "works in the serial lane";
  if (step.kind === "review") return step.isFinal ? "Final Review" : "in review";
  return {
    try: "checks before the work",
    integrate: "merge and gates",
    settle: "head of the queue",
    reopen: "broke the suite",
    suite: "the suite",
    rerun: "every check again",
    conclude: "saving its work",
    child: "child plan",
  }[step.kind];
}

function capacityText({ account, capacity: { verdict, headroom_pct }, unavailable }: Candidate): string {
  if (unavailable) return `${account.name} unavailable`;
  return `${account.name} ${verdict}${headroom_pct === null ? "" : ` ${Math.floor(headroom_pct)}%`}`;
}

function elapsed(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
