import { WORKING_RULES } from "../rules/working-rules.ts";
import { commandLine, type Launcher } from "./launcher.ts";
import { MARK, type Piece, wholeFile } from "./piece.ts";

export function skill(folder: string, launcher: Launcher): Piece {
  const dwp = commandLine(launcher);
  const content = `---
name: dwp
description: Work through a Deep Work Plan with dwp. Use when the repository has a plan under .dwp/plans, or when asked to plan, continue, finish or hand off long work.
---

<!-- ${MARK}, which may replace this file. Delete this line to make the file your own. -->

# Working on a dwp plan

${WORKING_RULES}

Those names are tools of the \`dwp\` MCP server. Without it use the shell, such as \`${dwp} next\`; there, \`context\` is \`dwp context manifest --task TASK --md\` and \`handoff\` is \`dwp handoff write\`.${dwp === "dwp" ? "" : ` Wherever a message says \`dwp\`, type \`${dwp}\`.`}

To draft a plan, run \`dwp new\`, fill in the YAML file that it writes, run \`dwp new FILE\`, and ask the person to approve it.

If \`DWP_DEPTH\` is set, a lead gave you one task and keeps the records: do the work and end your turn, without \`start\` or \`done\`.
`;
  return wholeFile(`${folder}/dwp/SKILL.md`, "skill", content);
}
