import { rmSync } from "node:fs";
import { join } from "node:path";
import { CACHE_DIR } from "@dwp/journal/internal";
import { fillJournal } from "./journal.ts";
import type { Probe, Scenario } from "./measure.ts";
import { type Call, dwp, time } from "./process.ts";
import { approved, PLAN_DIR, repository, withAgents, writeFile } from "./repository.ts";

type Targets = Pick<Probe, "target" | "targetMiB">;

const NOTE = JSON.stringify({ statement: "The header's order has a test.", trust: "asserted" });
const EVENTS_PER_TASK = 10;

export const SCENARIOS: readonly Scenario[] = [
  { name: "events-1k", probes: () => everyday(1000, { target: 2.4 }) },
  { name: "stop-with-git", probes: stopWithGit },
  { name: "cold-100k", slowRounds: 3, probes: coldAudit },
  { name: "events-100k", probes: () => everyday(100_000, { target: 4, targetMiB: 120 }) },
  { name: "cold-1m", slowRounds: 1, probes: coldStatus },
  { name: "events-1m", probes: () => everyday(1_000_000, { target: 15, targetMiB: 150 }) },
  { name: "tasks-500", probes: manyTasks },
  { name: "gate", probes: gate },
  { name: "run", slowRounds: 1, probes: () => run(100, 15) },
  { name: "scale-run", slowRounds: 1, probes: () => [30, 300].flatMap((tasks) => run(tasks)) },
  { name: "scale-1k", slowRounds: 1, probes: () => scaling(1000) },
  { name: "scale-10k", slowRounds: 1, probes: () => scaling(10_000) },
];

function everyday(events: number, targets: Targets): Probe[] {
  const root = longPlan(events);
  const calls = {
    "ledger append": dwp(root, "ledger", "append", "--type", "observation", "--json", NOTE),
    "ledger --plan P append": dwp(
      root,
      "ledger",
      "--plan",
      "1",
      "append",
      "--type",
      "observation",
      "--json",
      NOTE,
    ),
    status: dwp(root, "status"),
    "hook status-line": hook(root, "status-line"),
    "hook start": hook(root, "start"),
    "hook stop": hook(root, "stop"),
  };
  return Object.entries(calls).map(([name, call]) => ({
    work: `\`${name}\`; ${counted(events)} events`,
    call,
    ...targets,
  }));
}

function stopWithGit(): Probe[] {
  const root = approved(repository({ tasks: 20, touches: "lib/" }));
  fillJournal(root, { events: 1000 });
  return [
    {
      work: "`hook stop`; 1,000 events, a task that touches a folder",
      call: hook(root, "stop"),
      target: 2.4,
    },
  ];
}

function hook(root: string, name: string): Call {
  const input = { session_id: "bench", cwd: root, context_window: { used_percentage: 40 } };
  return { ...dwp(root, "hook", name), input: JSON.stringify(input) };
}

function coldAudit(): Probe[] {
  const root = longPlan(100_000);
  return [["ledger", "project"], ["verify"]].map((args) => ({
    work: `\`${args.join(" ")}\`; 100,000 events, no checkpoint`,
    call: dwp(root, ...args),
    reset: () => remove(root, PLAN_DIR, CACHE_DIR),
    target: 40,
  }));
}

function coldStatus(): Probe[] {
  const root = longPlan(1_000_000);
  return [{ work: "`status`; 1,000,000 events, no checkpoint", call: dwp(root, "status"), targetMiB: 150 }];
}

function manyTasks(): Probe[] {
  const root = widePlan(500);
  return ["status", "next"].map((name) => ({
    work: `\`${name}\`; 500 tasks`,
    call: dwp(root, name),
    target: 3.5,
  }));
}

function gate(): Probe[] {
  const root = approved(repository({ tasks: 20, files: 20_000 }));
  time(dwp(root, "start", "T-part-0"));
  let edits = 0;
  return [
    {
      work: "what `ledger gate` adds to its check; 20,000 files",
      // With a new edit each time, no earlier run can be reused.
      reset: () => writeFile(join(root, "src/T-part-0.txt"), `ok ${++edits}\n`),
      call: dwp(root, "ledger", "gate", "--task", "T-part-0", "--criterion", "AC-part-0"),
      less: { cwd: root, argv: ["/bin/sh", "-c", "grep ok src/T-part-0.txt"] },
      target: 8,
    },
  ];
}

function run(tasks: number, target?: number): Probe[] {
  const root = withAgents(approved(repository({ tasks })));
  return [
    {
      work: `what \`run\` adds per task; 4 lanes, ${tasks} tasks`,
      call: dwp(root, "run", "--lanes", "4"),
      per: tasks,
      target,
    },
  ];
}

function scaling(tasks: number): Probe[] {
  const [fresh, underWay] = [repository({ tasks }), widePlan(tasks)];
  const probe = (root: string, args: string[], name = args.join(" ")): Probe => ({
    work: `\`${name}\`; ${counted(tasks)} tasks`,
    call: dwp(root, ...args),
  });
  const readers = [["status"], ["next"], ["scheduler", "ready"]].map((args) => probe(underWay, args));
  // Slow rounds have no warm-up, and these are to be timed with their checkpoints.
  for (const { call } of readers) time(call);
  return [
    { ...probe(fresh, ["new", "plan.yaml"], "new"), reset: () => remove(fresh, ".dwp") },
    probe(fresh, ["approve", "--by", "Bench"], "approve"),
    ...readers,
    probe(underWay, ["verify"]),
  ];
}

const longPlans = new Map<number, string>();

/** Twenty tasks and a long journal, made once for the scenarios that share it. */
function longPlan(events: number): string {
  const made = longPlans.get(events);
  if (made) return made;
  const root = approved(repository({ tasks: 20 }));
  // Only `verify` reads the logs, and it is not run on the longest journal.
  fillJournal(root, { events, logs: events < 1_000_000 });
  longPlans.set(events, root);
  return root;
}

function widePlan(tasks: number): string {
  const root = approved(repository({ tasks }));
  fillJournal(root, { events: tasks * EVENTS_PER_TASK });
  return root;
}

function remove(...parts: string[]): void {
  rmSync(join(...parts), { recursive: true, force: true });
}

function counted(count: number): string {
  return count.toLocaleString("en-US");
}
