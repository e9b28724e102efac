// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* The newest plan file: every field of v1, and those below. */
import { autonomy, comparison, host, retries, tier, variables } from "@dwp/contract/internal";
import { patterned, text, validate } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { checkFields, duration, either, optional, taskList, texts } from "./fields.ts";
import * as v1 from "./schema-v1.ts";

/** A plan file of any generation. */
export type PlanFile = z.output<ReturnType<typeof planFileSchema>>;
export type TaskEntry = z.output<ReturnType<typeof task>>;
export type CheckEntry = z.output<ReturnType<typeof check>>;
export type CriterionEntry = z.output<ReturnType<typeof v1.criterion>>;
export type LimitEntry = z.output<ReturnType<typeof v1.limit>>;
export type ControlEntry = z.output<ReturnType<typeof v1.control>>;

export const PLAN_FILE = "dwp/plan-file/v2";

export function planFileSchema() {
  return z.strictObject({
    ...v1.planFileSchema().shape,
    schema: z.optional(z.enum([PLAN_FILE, v1.PLAN_FILE_V1])),
    tasks: taskList(task()),
    context: optional("what every agent should know, in Markdown: background, design, conventions", text()),
    read: optional("files that every agent should read first", texts()),
    questions: optional("what is not settled, each with what the plan assumes", texts()),
    generation: optional(
      "the generation of the standard that a new plan is written in",
      z.enum(["v7", "v8"]),
    ),
    autonomy: optional("what the standard's daemon may do for a v8 plan", autonomy()),
    cwd: optional("the folder that the plan's paths and commands start from", text()),
    quiet: optional("whether programs other than test runners may pass without printing", z.boolean()),
    shell: optional("the shell that runs checks and `setup`", z.enum(["bash", "sh"])),
    doubts: optional(
      "whether a doubt about a green check stops its task; false makes it a note",
      z.boolean(),
    ),
    idle: optional("how long an agent may be silent, or repeat itself", duration()),
    sandbox: optional("whether agents, `setup` and checks run inside `srt`", z.boolean()),
    hosts: optional(
      "the hosts that they may reach from there",
      either(host(), z.array(host()), "a host such as example.com, or a list of hosts"),
    ),
    suite: optional("the repository's whole test command, or several: tests, lint, types", texts()),
    retries: optional("how often `dwp run` repeats a failed check before it blames the work", retries()),
    scope: optional(
      "what binds an agent: its task's `touches`, or the plan's `paths`",
      z.enum(["task", "plan"]),
    ),
    lockfiles: optional("whether a lockfile may change with its manifest", z.boolean()),
    refresh: optional("whether files that a check refreshes join the work", z.boolean()),
  });
}

function task() {
  return z.strictObject({
    ...v1.task().shape,
    touches: optional(
      "the files, folders or globs that the task may change; without it, it runs alone",
      texts(),
    ),
    ...checkFields(check),
    changes_tests: optional(
      "true, or the reason, if it is meant to remove or correct tests",
      either(z.boolean(), text(), "true, or the reason"),
    ),
    tier: optional("how capable a model it needs", tier()),
    description: optional("what is wanted and why, in Markdown", text()),
    read: optional("files to read before starting", texts()),
  });
}

function filePath() {
  return patterned(/^[^/*?{][^*?{]*[^/*?{]$/, "the path of a file in the repository: no folder or glob");
}

function check() {
  return z.strictObject({
    ...v1.check().shape,
    hidden: optional(
      "test files that the writer never sees: yours, from .dwp/hidden/, or else a tester's",
      either(filePath(), z.array(filePath()), "the path of a file, or a list of them: no folder or glob"),
    ),
    report: optional("the JUnit or TAP file, folder or glob to which it writes each test's result", text()),
    cwd: optional("the folder that it runs in", text()),
    env: optional("variables to set for it", variables()),
    retries: optional("how often `dwp run` repeats it, if it fails, before it blames the work", retries()),
    exclusive: optional(
      "true to run it alone, or the names of what it cannot share, such as db",
      either(z.boolean(), texts(), "true, a name, or a list of names"),
    ),
    compare: optional("how far the number that it prints may move from the starting commit's", comparison()),
  });
}

/** Whether v1 has a field for all that the plan says. */
export function fitsV1(plan: PlanFile): boolean {
  return validate(v1.planFileSchema(), { ...plan, schema: v1.PLAN_FILE_V1 }).ok;
}

/** A field that takes a list also takes its one item. */
export function listOf<T>(value: T | readonly T[] | undefined): T[] {
  return value === undefined ? [] : ([value].flat() as T[]);
}
