/* A run's folder in the plan. Each file holds one fact and is replaced whole, so its writers need no lock. */
import { join } from "node:path";
import { createExclusive, isFile, readJsonFile, readText, writeAtomic } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { type Instant, isJsonObject, prettyJson, Refusal } from "@dwp/wire";
import { lazyGuard } from "@dwp/wire/schema";
import * as z from "zod/mini";

const BRIEF_FILE = "brief.md";
export const LOG_FILE = "agent.log";
export const OUTCOME_FILE = "outcome.json";

const MODES = ["worktree", "in_place", "read_only"] as const;
const ROLES = ["writer", "reviewer", "planner", "tester"] as const;
const ENDINGS = [
  "finished",
  "failed",
  "outage",
  "throttled",
  "limit",
  "unavailable",
  "context_full",
  "budget",
] as const;
const STATUSES = ["finished", "failed", "usage_limit", "unavailable", "stopped", "lost"] as const;

/** `in_place`: the lead's own writer, for the tasks that run one at a time. The standard does not count it as a delegation. */
export type Mode = (typeof MODES)[number];

/** A run's workspace. The standard's word for it is kept in what is stored. */
export interface Worktree {
  readonly path: string;
  /** Its counterpart of the plan's root, which may lie below the top of the repository. */
  readonly cwd: string;
  /** Where its work is kept in the person's repository. A reader has none. */
  readonly branch?: string;
  /** The commit that it starts from. */
  readonly base: string;
}

/** One go of one agent at one task. */
export interface Run {
  /** The delegation id. */
  readonly id: string;
  readonly task: string;
  readonly mode: Mode;
  readonly account: string;
  readonly kind: string;
  /** The key of the addon that starts the agent. */
  readonly via: string;
  /** Where the agent works. */
  readonly cwd: string;
  readonly worktree?: Worktree;
  /** The handoff packet of its predecessor. */
  readonly packet?: string;
  /** The owner of the account lease that ends with the run. */
  readonly lease?: string;
  readonly timeout_seconds: number;
  /** By default a `reviewer` if read-only, else a `writer`. */
  readonly role?: (typeof ROLES)[number];
  /** The earlier run whose conversation it goes on with. */
  readonly resumes?: string;
  /** The ids of the limits that bind it as it runs. */
  readonly limits?: readonly string[];
  /** It may use those limits' reserves. */
  readonly verification?: boolean;
  /** The run's folder. It is not stored, so a plan can move. */
  readonly dir: string;
}

/** `stopped`: someone cancelled it. `lost`: the dwp that watched it died, so how it ended is unknown. */
export type RunStatus = (typeof STATUSES)[number];

export interface RunUsage {
  readonly tokens?: Readonly<Record<"input" | "output" | "cache_read" | "cache_write" | "total", number>>;
  readonly cost_usd?: number;
}

export interface RunOutcome extends RunUsage {
  readonly status: RunStatus;
  /** Finer than `status`, where the CLI's own words could be read. */
  readonly ending?: (typeof ENDINGS)[number];
  /** Why the agent did not finish. */
  readonly reason?: string;
  /** Its last message: data, which grants and proves nothing. */
  readonly text: string;
  /** False if no model can have been called. */
  readonly started: boolean;
  readonly timed_out?: boolean;
  /** dwp stopped it for being silent, or for repeating itself. */
  readonly idle?: boolean;
  /** Minus the signal's number if it was killed. */
  readonly exit_code?: number;
  /** The calls that its CLI did not allow. */
  readonly refused?: readonly {
    readonly tool: string;
    readonly subject: string;
    readonly is_command: boolean;
  }[];
  /** With all that it has used, in this run and earlier ones. */
  readonly conversation?: RunUsage & { readonly id: string };
  /** The limit is on this model alone. */
  readonly limited_model?: string;
  /** When a usage limit ends. */
  readonly resets_at?: Instant;
  readonly limit_warning?: boolean;
  readonly context_pct?: number;
}

export interface ProcessNote {
  readonly host: string;
  readonly machine_id?: string | undefined;
  readonly pid: number;
  readonly start_mark?: string;
  /** Finds what an agent detached, also after the agent itself is gone. */
  readonly tag?: string | undefined;
  readonly since: Instant;
  /** A supervisor that has no other work, and exits once it has collected the run. */
  readonly dedicated?: boolean;
}

interface Facts {
  run: Omit<Run, "dir">;
  outcome: RunOutcome;
  /** What it has used so far. */
  usage: RunUsage;
  /** The dwp process that answers for the run. */
  supervisor: ProcessNote;
  agent: ProcessNote;
  /** The transport's own name for the run, such as the id of a Herdr ask. */
  handle: { readonly id: string };
  stop: { readonly reason: string };
}

const isProcessNote = lazyGuard<ProcessNote>(() =>
  z.object({
    host: z.string(),
    machine_id: z.optional(z.string()),
    pid: z.number(),
    start_mark: z.optional(z.string()),
    tag: z.optional(z.string()),
    since: z.string(),
    dedicated: z.optional(z.boolean()),
  }),
);

// biome-ignore lint/nursery/useExplicitReturnType: the type is inferred from the schema
function usageSchema() {
  const count = z.number();
  return z.object({
    tokens: z.optional(
      z.object({ input: count, output: count, cache_read: count, cache_write: count, total: count }),
    ),
    cost_usd: z.optional(z.number()),
  });
}

export const isRunOutcome: (value: unknown) => value is RunOutcome = lazyGuard<RunOutcome>(() =>
  z.object({
    status: z.enum(STATUSES),
    reason: z.optional(z.string()),
    text: z.string(),
    started: z.boolean(),
    timed_out: z.optional(z.boolean()),
    ...usageSchema().shape,
    ending: z.optional(z.enum(ENDINGS)),
    idle: z.optional(z.boolean()),
    exit_code: z.optional(z.number()),
    refused: z.optional(
      z.array(z.object({ tool: z.string(), subject: z.string(), is_command: z.boolean() })),
    ),
    conversation: z.optional(z.extend(usageSchema(), { id: z.string() })),
    limited_model: z.optional(z.string()),
    resets_at: z.optional(z.string()),
    limit_warning: z.optional(z.boolean()),
    context_pct: z.optional(z.number()),
  }),
);

const FITS: { [K in keyof Facts]: (value: unknown) => value is Facts[K] } = {
  run: lazyGuard<Facts["run"]>(() =>
    z.object({
      id: z.string(),
      task: z.string(),
      mode: z.enum(MODES),
      account: z.string(),
      kind: z.string(),
      via: z.string(),
      cwd: z.string(),
      worktree: z.optional(
        z.object({ path: z.string(), cwd: z.string(), branch: z.optional(z.string()), base: z.string() }),
      ),
      packet: z.optional(z.string()),
      lease: z.optional(z.string()),
      timeout_seconds: z.number(),
      role: z.optional(z.enum(ROLES)),
      resumes: z.optional(z.string()),
      limits: z.optional(z.array(z.string())),
      verification: z.optional(z.boolean()),
    }),
  ),
  outcome: isRunOutcome,
  usage: lazyGuard<RunUsage>(usageSchema),
  supervisor: isProcessNote,
  agent: isProcessNote,
  handle: lazyGuard<Facts["handle"]>(() => z.object({ id: z.string() })),
  stop: lazyGuard<Facts["stop"]>(() => z.object({ reason: z.string() })),
};

type Folder = Pick<Run, "dir">;

export const runFilePointer = (id: string, name = ""): string =>
  join("analysis_results/delegations", id, name);

/** Saves a run and its brief. It writes nothing to the journal. */
export function createRun(plan: Pick<Plan, "dir">, spec: Facts["run"], brief: string): Run {
  const run = { ...spec, dir: join(plan.dir, runFilePointer(spec.id)) };
  writeAtomic(join(run.dir, BRIEF_FILE), brief);
  writeFact(run, "run", spec);
  return run;
}

/** Undefined for a delegate that dwp did not start. */
export function readRun(plan: Pick<Plan, "dir">, id: string): Run | undefined {
  const dir = join(plan.dir, runFilePointer(id));
  const spec = readFact({ dir }, "run");
  return spec && { ...spec, dir };
}

export const briefOf = ({ dir }: Run): string => readText(join(dir, BRIEF_FILE));
export const outcomeOf = (run: Run): RunOutcome | undefined => readFact(run, "outcome");

/** The first outcome stands: it is given back, whoever wrote it. */
export function recordOutcome(run: Run, outcome: RunOutcome): RunOutcome {
  // One that is written for a supervisor that died still counts what the agent had used.
  const usage = outcome.tokens || outcome.cost_usd ? undefined : readFact(run, "usage");
  createExclusive(pathOf(run, "outcome"), contentOf("outcome", { ...outcome, ...usage }));
  return outcomeOf(run) as RunOutcome;
}

export function writeFact<K extends keyof Facts>(folder: Folder, name: K, fact: Facts[K]): void {
  writeAtomic(pathOf(folder, name), contentOf(name, fact));
}

export function readFact<K extends keyof Facts>(folder: Folder, name: K): Facts[K] | undefined {
  const path = pathOf(folder, name);
  if (!isFile(path)) return undefined;
  const { value } = readJsonFile(path);
  const { schema, ...fact } = isJsonObject(value) ? value : {};
  const fits: (value: unknown) => value is Facts[K] = FITS[name];
  if (schema === labelOf(name) && fits(fact)) return fact;
  throw new Refusal({
    code: "unknown_format",
    message: `${path} is not a ${labelOf(name)} file.`,
    next: "If a newer dwp wrote it, upgrade. Otherwise move the file away.",
  });
}

const pathOf = ({ dir }: Folder, name: string): string => join(dir, `${name}.json`);
const labelOf = (name: string): string => `dwp/delegate-${name}/v1`;
const contentOf = (name: string, fact: object): string => prettyJson({ schema: labelOf(name), ...fact });
