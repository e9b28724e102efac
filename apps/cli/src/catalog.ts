import type { CatalogEntry, Command, CommandGroup } from "./shell/command.ts";

type Loaders = Record<string, () => Promise<{ command: Command | CommandGroup }>>;

const group = (title: string, loaders: Loaders): CatalogEntry[] =>
  Object.entries(loaders).map(([name, load]) => ({
    name,
    group: title,
    load: async () => (await load()).command,
  }));

const everyday = (title: string, loaders: Loaders): CatalogEntry[] =>
  group(title, loaders).map((entry) => ({ ...entry, everyday: true }));

/** Every top-level command, in the order of `dwp --help`. */
export const CATALOG: readonly CatalogEntry[] = [
  ...everyday("Plan", {
    plan: () => import("./commands/plan.ts"),
    new: () => import("./commands/new.ts"),
    approve: () => import("./commands/approve.ts"),
  }),
  ...everyday("Run and watch", {
    run: () => import("./commands/run/index.ts"),
    status: () => import("./commands/status/index.ts"),
    show: () => import("./commands/show/index.ts"),
    ui: () => import("./commands/ui.ts"),
  }),
  ...everyday("Steer and finish", {
    answer: () => import("./commands/answer.ts"),
    tell: () => import("./commands/steer/tell.ts"),
    stop: () => import("./commands/steer/stop.ts"),
    redo: () => import("./commands/steer/redo.ts"),
    land: () => import("./commands/land.ts"),
  }),
  ...group("Check and tidy", {
    report: () => import("./commands/report.ts"),
    verify: () => import("./commands/verify.ts"),
    plans: () => import("./commands/plans/index.ts"),
  }),
  ...group("Set up", {
    demo: () => import("./commands/demo/index.ts"),
    doctor: () => import("./commands/doctor.ts"),
    pool: () => import("./commands/pool/index.ts"),
    init: () => import("./commands/init.ts"),
    config: () => import("./commands/config/index.ts"),
    completion: async () => ({ command: (await import("./commands/completion.ts")).completionFor(CATALOG) }),
  }),
  ...group("Work by hand", {
    next: () => import("./commands/next.ts"),
    start: () => import("./commands/start.ts"),
    done: () => import("./commands/done.ts"),
    delegate: () => import("./commands/delegate/index.ts"),
    adopt: () => import("./commands/adopt.ts"),
  }),
  ...group("Inside an agent", {
    message: () => import("./commands/message.ts"),
    escalate: () => import("./commands/escalate.ts"),
    decide: () => import("./commands/decide.ts"),
    handoff: () => import("./commands/handoff.ts"),
    capacity: () => import("./commands/capacity.ts"),
    mcp: () => import("./commands/mcp/index.ts"),
    hook: () => import("./commands/hook/index.ts"),
  }),
  ...group("Leads and workers", {
    lead: () => import("./commands/lead/index.ts"),
    worker: () => import("./commands/worker.ts"),
  }),
  ...group("The records", {
    ledger: () => import("./commands/ledger/index.ts"),
    outcomes: () => import("./commands/outcomes.ts"),
    scheduler: () => import("./commands/scheduler.ts"),
    resources: () => import("./commands/resources/index.ts"),
    context: () => import("./commands/context.ts"),
    views: () => import("./commands/views.ts"),
  }),
  ...group("File formats", {
    contract: () => import("./commands/contract.ts"),
    schema: () => import("./commands/schema/index.ts"),
  }),
];
