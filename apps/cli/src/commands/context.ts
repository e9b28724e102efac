import { basename, dirname, resolve } from "node:path";
import {
  accountingOf,
  type ContextManifest,
  contextFold,
  deriveManifest,
  freshnessOf,
  manifestMarkdown,
  pruneManifest,
} from "@dwp/context";
import { saveManifest } from "@dwp/context/internal";
import { readJsonFile } from "@dwp/io";
import type { Fold } from "@dwp/journal";
import { listPlans, openPlan, type Plan } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { resourceFold } from "@dwp/resources";
import { orThrow, prettyJson, someOf } from "@dwp/wire";
import { withPlanFlag } from "@dwp/wire/internal";
import { type CommandGroup, defineCommand, type OptionValues, type Session } from "../shell/command.ts";
import { planRef, READ_OPTIONS, REPO_OPTION, warnOfDamage } from "./shared/plan.ts";

const PLAN = { ...READ_OPTIONS, ...REPO_OPTION } as const;
const TASK = { task: { value: "TASK", required: true, help: "the task's id" } } as const;

const manifest = defineCommand({
  summary: "Print all that an agent needs for one task",
  options: {
    ...TASK,
    sections: { value: "A,B", help: "the sections to keep; the mandatory three must be among them" },
    out: { value: "FILE", help: "also write it here" },
    md: { help: "as Markdown" },
    ...PLAN,
  },
  async run(options, session) {
    const plan = open(options, session, [contextFold]);
    const whole = namingItsPlan(await deriveManifest(plan, options.task), plan);
    const sections = options.sections?.trim()
      ? options.sections.split(",").map((name) => name.trim())
      : undefined;
    const json = sections ? orThrow(pruneManifest(whole, sections)) : whole;
    const text = options.md ? manifestMarkdown(json) : prettyJson(json);
    if (options.out !== undefined) saveManifest(plan, resolve(session.cwd, options.out), text);
    // The standard's stdout is the file's text and one more line feed.
    return { json, text };
  },
});

const freshness = defineCommand({
  summary: "Exit 1 if a saved summary predates a change to the contract or the task's files",
  options: {
    ...TASK,
    summary: { value: "FILE", required: true, help: "JSON with a top-level inputs_fingerprint" },
    ...PLAN,
  },
  async run(options, session) {
    const plan = open(options, session, []);
    const json = freshnessOf(plan, options.task, readJsonFile(resolve(session.cwd, options.summary)).value);
    const globs = orThrow(findTask(plan, options.task)).touched_surface.filter((entry) =>
      entry.includes("*"),
    );
    if (globs.length > 0)
      session.warn(`the fingerprint does not cover files named by a glob: ${someOf(globs)}`);
    return { json, exitCode: json.verdict === "fresh" ? 0 : 1 };
  },
});

const accounting = defineCommand({
  summary: "Print instruction bytes, tokens, cost and wall-clock time, each measured or missing",
  options: {
    bundle: { value: "PATH", repeatable: true, help: "an instruction file to measure too" },
    ...PLAN,
  },
  async run(options, session) {
    const plan = open(options, session, [contextFold, resourceFold]);
    return { json: await accountingOf(plan, { bundles: options.bundle, cwd: session.cwd }) };
  },
});

export const command: CommandGroup = {
  summary: "A task's context manifest, its freshness, and what the plan consumed",
  verbs: { manifest, freshness, accounting },
  sharesFlags: true,
  usageOnStdout: true,
};

/** Goes by the folders and not by `--plan`, so that the bytes do not depend on how the plan was named. */
function namingItsPlan(manifest: ContextManifest, { dir }: Plan): ContextManifest {
  if (listPlans(dirname(dir)).length < 2) return manifest;
  const action = withPlanFlag(manifest.next_action.action, basename(dir));
  return { ...manifest, next_action: { ...manifest.next_action, action } };
}

function open(options: OptionValues<typeof PLAN>, session: Session, folds: Fold<unknown>[]): Plan {
  const plan = openPlan(planRef(options, session), { folds });
  warnOfDamage(plan, session);
  return plan;
}
