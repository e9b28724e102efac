import { relative } from "node:path";
import { draftPlan } from "@dwp/authoring";
import { writeStarter } from "@dwp/authoring/internal";
import { countOf } from "@dwp/wire";
import { defineCommand } from "../shell/command.ts";
import { stepForPlan } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Make a plan from a short YAML file, or write a starter file",
  args: { "[file]": "the plan file; leave it out to get a commented plan.yaml" },
  async run(_options, session, [file]) {
    if (file === undefined) {
      const next = "dwp new plan.yaml";
      const starter = writeStarter(session.cwd);
      return { text: `Wrote plan.yaml. Put your tasks in it.\nNext: ${next}`, json: { file: starter, next } };
    }

    const { dir, draftFile, contract, warnings, created } = await draftPlan(file, session);
    for (const warning of warnings) session.warn(warning);
    const next = stepForPlan("dwp approve", dir, session);
    const tasks = countOf(contract.tasks.length, "task");
    return {
      text: `${created ? "Drafted" : "Redrafted"} ${relative(session.cwd, dir)} with ${tasks}.\nNext: ${next}`,
      json: { plan: contract.plan, dir, draft: draftFile, created, warnings, next },
    };
  },
});
