import { planningGuide, proposePlan } from "@dwp/planner";
import * as z from "zod/mini";
import { proposedOutcome } from "../shared/proposed.ts";
import { defineTool, type Tool, text } from "./tool.ts";

export const planTool: Tool = defineTool({
  description:
    "Draft a plan, or an edit of the current one. Call it with no `yaml` first, to learn the format and this repository's commands. With `yaml` it checks the plan and names each mistake by line, or else saves it as a new file for the person to approve. It overwrites, approves and runs nothing.",
  input: { yaml: z.optional(text("The whole plan file.")) },
  async call({ yaml, plan }, session) {
    const where = { cwd: session.cwd, env: session.env, plan };
    if (yaml === undefined) return { text: await planningGuide(where), json: null };
    return proposedOutcome(await proposePlan(yaml, where), session);
  },
});
