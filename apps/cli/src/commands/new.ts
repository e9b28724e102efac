import { relative } from "node:path";
import { type Drafted, draftPlan } from "@dwp/authoring";
import { writeStarter } from "@dwp/authoring/internal";
import { policyOf } from "@dwp/contract";
import type { Format, Imported } from "@dwp/importers";
import { countOf, someOf } from "@dwp/wire";
import { defineCommand, type Outcome, type Session } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { stepForPlan } from "./shared/plan.ts";

const FORMAT_NAMES: Readonly<Record<Format, string>> = {
  "spec-kit": "a Spec Kit task list",
  openspec: "an OpenSpec task list",
  "task-master": "a Task Master list",
  ralph: "a ralph PRD",
  beads: "Beads issues",
  checklist: "a Markdown plan",
  "deep-work-plan": "a Deep Work Plan in Markdown",
};

export const command = defineCommand({
  summary: "Make a plan from a short YAML file or another tool's plan, or write a starter file",
  args: {
    "[file]": "a plan file, or another tool's file or folder; leave it out to get a commented plan.yaml",
  },
  options: {
    out: { value: "FILE", help: "where to write an imported plan; default: plan.yaml" },
    check: {
      value: "COMMAND",
      help: "for imported tasks that name no check; default: the repository's tests",
    },
    all: { help: "import finished tasks too" },
  },
  async run(options, session, [file]) {
    const mayBeForeign = file !== undefined && !/\.ya?ml$/i.test(file);
    const imported =
      mayBeForeign && (await (await import("@dwp/importers")).importPlan(file, { ...options, ...session }));
    if (imported) return importedOutcome(imported, session);
    if (options.all || (options.out ?? options.check) !== undefined)
      throw usageError("--out, --check and --all are for another tool's plan.", "dwp new --help");
    if (file !== undefined) return draftedOutcome(await draftPlan(file, session), session);

    const next = "dwp new plan.yaml";
    const starter = writeStarter(session.cwd);
    return { text: `Wrote plan.yaml. Put your tasks in it.\nNext: ${next}`, json: { file: starter, next } };
  },
});

function draftedOutcome(drafted: Drafted, session: Session): Outcome & { json: object } {
  const { dir, draftFile, contract, warnings, created } = drafted;
  for (const warning of warnings) session.warn(warning);
  const next = stepForPlan("dwp approve", dir, session);
  const tasks = countOf(contract.tasks.length, "task");
  const { cwd } = policyOf(contract);
  const folder = cwd
    ? `\nIts paths and commands start from ${cwd}/. For the repository's root, write \`cwd: .\` in the file.`
    : "";
  return {
    text: `${created ? "Drafted" : "Redrafted"} ${relative(session.cwd, dir)} with ${tasks}.${folder}\nNext: ${next}`,
    json: { plan: contract.plan, dir, draft: draftFile, created, warnings, next },
  };
}

function importedOutcome(imported: Imported, session: Session): Outcome {
  const { format, file, check, weaklyChecked, finished, notes } = imported;
  for (const note of notes) session.warn(note);
  const { text, json } = draftedOutcome(imported, session);
  const lines = [
    `Wrote ${relative(session.cwd, file)} from ${FORMAT_NAMES[format]}.`,
    finished > 0 && `Left out ${countOf(finished, "finished task")}; --all keeps them.`,
    weaklyChecked.length > 0 &&
      `Weakly checked, since \`${check}\` may pass without their work: ${someOf(weaklyChecked, 20)}. Give each a check of its own if you can.`,
    text,
  ];
  return {
    text: lines.filter(Boolean).join("\n"),
    json: { ...json, format, file, weakly_checked: weaklyChecked, finished, notes },
  };
}
