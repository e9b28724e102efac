import type { CatalogEntry, Command, CommandGroup } from "./shell/command.ts";

type Loaders = Record<string, () => Promise<{ command: Command | CommandGroup }>>;

const group = (title: string, loaders: Loaders): CatalogEntry[] =>
  Object.entries(loaders).map(([name, load]) => ({
    name,
    group: title,
    load: async () => (await load()).command,
  }));

/** Every top-level command, in the order of `dwp --help`. */
export const CATALOG: readonly CatalogEntry[] = [
  ...group("Make a plan", {
    plan: () => import("./commands/plan.ts"),
    new: () => import("./commands/new.ts"),
    approve: () => import("./commands/approve.ts"),
    adopt: () => import("./commands/adopt.ts"),
    demo: () => import("./commands/demo/index.ts"),
  }),
  ...group("Do the work", {
    status: () => import("./commands/status/index.ts"),
    next: () => import("./commands/next.ts"),
    start: () => import("./commands/start.ts"),
    done: () => import("./commands/done.ts"),
  }),
  ...group("Hand it to agents", {
    pool: () => import("./commands/pool/index.ts"),
    delegate: () => import("./commands/delegate/index.ts"),
    run: () => import("./commands/run/index.ts"),
    worker: () => import("./commands/worker.ts"),
    answer: () => import("./commands/answer.ts"),
    tell: () => import("./commands/steer/tell.ts"),
    stop: () => import("./commands/steer/stop.ts"),
    redo: () => import("./commands/steer/redo.ts"),
  }),
  ...group("Check and report", {
    show: () => import("./commands/show/index.ts"),
    ui: () => import("./commands/ui.ts"),
    verify: () => import("./commands/verify.ts"),
    report: () => import("./commands/report.ts"),
    land: () => import("./commands/land.ts"),
  }),
  ...group("Inside an agent", {
    message: () => import("./commands/message.ts"),
    escalate: () => import("./commands/escalate.ts"),
    decide: () => import("./commands/decide.ts"),
    mcp: () => import("./commands/mcp/index.ts"),
    hook: () => import("./commands/hook/index.ts"),
  }),
  ...group("This installation", {
    init: () => import("./commands/init.ts"),
    doctor: () => import("./commands/doctor.ts"),
    completion: async () => ({ command: (await import("./commands/completion.ts")).completionFor(CATALOG) }),
  }),
  ...group("The standard's verbs", {
    context: () => import("./commands/context.ts"),
    resources: () => import("./commands/resources/index.ts"),
    ledger: () => import("./commands/ledger/index.ts"),
    outcomes: () => import("./commands/outcomes.ts"),
    views: () => import("./commands/views.ts"),
    scheduler: () => import("./commands/scheduler.ts"),
    handoff: () => import("./commands/handoff.ts"),
    capacity: () => import("./commands/capacity.ts"),
    lead: () => import("./commands/lead/index.ts"),
    config: () => import("./commands/config/index.ts"),
    plans: () => import("./commands/plans/index.ts"),
    contract: () => import("./commands/contract.ts"),
    schema: () => import("./commands/schema/index.ts"),
  }),
];
