import { relative } from "node:path";
import { adoptPlan } from "@dwp/authoring/internal";
import { defineCommand } from "../shell/command.ts";
import { planRef, READ_OPTIONS, stepForPlan } from "./shared/plan.ts";
import { describeProposal, proposalJson } from "./shared/proposal.ts";

export const command = defineCommand({
  summary: "Write the YAML of a plan that another tool made, and propose what it needs to go on",
  options: {
    ...READ_OPTIONS,
    out: { value: "FILE", help: "where to write it; default: plan.yaml in the plan's folder" },
    overwrite: { help: "replace the file if it is there" },
  },
  async run(options, session) {
    const ref = planRef(options, session);
    const proposal = await adoptPlan(ref, { ...options, cwd: session.cwd });
    for (const warning of proposal.warnings) session.warn(warning);
    const isAligned = proposal.kind === "unchanged";
    const finding = isAligned
      ? "The contract agrees with what was run, so it needs no amendment."
      : `The contract differs from what was run, so the file proposes an amendment.\n\n${describeProposal(proposal)}`;
    const next = stepForPlan(isAligned ? "dwp next" : "dwp approve", ref.dir, session);
    return {
      text: `Wrote ${relative(session.cwd, proposal.file)}. ${finding}\nNext: ${next}`,
      json: { ...proposalJson(proposal), next },
    };
  },
});
