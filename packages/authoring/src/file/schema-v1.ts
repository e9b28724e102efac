// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* Released, and so frozen. New fields go in schema.ts. */
import { CAPABILITIES } from "@dwp/contract";
import { contractSchema } from "@dwp/contract/v7";
import { patterned, text, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";
import {
  about,
  checkFields,
  duration,
  either,
  limitName,
  name,
  optional,
  taskList,
  texts,
} from "./fields.ts";
import { AMOUNT } from "./quantities.ts";

/** @public */
export type PlanFileV1 = z.output<ReturnType<typeof planFileSchema>>;

export const PLAN_FILE_V1 = "dwp/plan-file/v1";

export function planFileSchema() {
  const capabilities = () => z.array(z.enum(CAPABILITIES));
  return z.strictObject({
    schema: z.optional(z.literal(PLAN_FILE_V1)),
    name: about("a few words that name the plan", text(200)),
    goal: about("what is true when the plan is done", text()),
    success: optional("how to tell that the goal is met", text()),
    out_of_scope: optional("what the plan will not do", texts()),
    tasks: taskList(task()),
    invariants: optional("what must stay true throughout", z.array(invariant())),
    criteria: optional("criteria that belong to no task", z.array(criterion())),

    unattended: optional("grant what `dwp run` needs", z.boolean()),
    parallel: optional("the default of each task's `parallel`", z.boolean()),
    grant: optional("more capabilities", capabilities()),
    deny: optional("capabilities to withhold", capabilities()),
    paths: optional("all that may change; by default, what the tasks touch", texts()),
    commands: optional("programs that may run beside those of the checks", texts()),
    forbidden: optional("operations that are never allowed", texts()),
    boundaries: optional("how far the approval reaches", text()),
    ask_before: optional("steps that need a person's consent", texts()),
    limits: optional("budgets by name", z.record(limitName(), limit())),
    scheduling: contractSchema.shape.scheduling,
    dependencies: z.optional(contractSchema.shape.dependencies),

    setup: optional("commands that prepare a fresh worktree", texts()),
    copy: optional("ignored files to copy into a worktree", texts()),
    outputs: optional("paths that checks rewrite", texts()),
    protect: optional("paths that no task may change", texts()),
    review: optional("when another agent reviews the work", z.enum(["each", "final"])),
    timeout: optional("how long an agent may run", duration()),
  });
}

export function task() {
  return z.strictObject({
    id: about("a short name such as add-login", name("T")),
    title: about("what to do, in a line", text()),
    touches: optional("the files, folders or globs that the task may change", texts()),
    after: optional("the tasks that come first", either(name("T"), z.array(name("T")), "a list of task ids")),
    ...checkFields(check),
    signoff: optional("what a person must confirm", texts()),
    control: optional("the default control of the task's checks", control()),
    tests: optional("the task's test files, which it may write", texts()),
    parallel: optional("run beside other tasks, in a worktree", z.boolean()),
    cost: optional(
      "what to reserve for one run, by limit",
      z.record(limitName(), z.number().check(z.gte(0))),
    ),
    child: optional(
      "the plan that this task stands for",
      z.strictObject({
        repo: about("the path of its repository", text()),
        plan: about("its name or number", text()),
      }),
    ),
  });
}

export function check() {
  return z.strictObject({
    id: z.optional(name("AC")),
    run: optional("the command", text()),
    signoff: optional("what a person must confirm, instead of a command", text()),
    statement: optional("what a pass shows", text()),
    ...criterionDetails(),
    timeout: optional("how long the command may run", duration()),
    silent: optional("the command prints nothing when it passes", z.boolean()),
    expect: optional("a regular expression that the output must match", text()),
  });
}

export function criterion() {
  return z.strictObject({
    id: name("AC"),
    statement: about("what must be true", text()),
    ...criterionDetails(),
  });
}

function criterionDetails() {
  return {
    observable: optional("how it is seen, in words", text()),
    evidence: optional("the evidence that counts", z.array(z.enum(["observed", "imported", "asserted"]))),
    control: optional("proof that the check can fail", control()),
  };
}

export function control() {
  const kinds = ["regression", "discrimination", "exempt"] as const;
  const short = z.pipe(z.string(), z.enum([...kinds, "none"]));
  const explained = z.strictObject({ kind: z.enum(kinds), why: about("the reason for it", text()) });
  const schema = either(short, explained, "regression, discrimination, exempt or none");
  withKeywords(short, { enum: [...kinds, "none"] });
  return schema;
}

function invariant() {
  return z.strictObject({
    id: about("a short name such as no-new-deps", name("INV")),
    statement: about("what must stay true", text()),
    check: optional("a command that tells", text()),
  });
}

export function limit() {
  const example = "an amount with its unit, such as 20 USD or 4 hours";
  const long = z.strictObject({
    limit: z.number(),
    unit: about("such as USD, tokens or hours", text()),
    reserve: optional("the part kept back for verification", z.number()),
    enforcement: z.optional(z.enum(["enforced", "advisory"])),
    source: optional("what measures it", text()),
  });
  return either(patterned(AMOUNT, example), long, example);
}
