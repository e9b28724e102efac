import { PLANNING_GUIDE } from "@dwp/planner";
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

If \`DWP_DEPTH\` is set, a lead gave you one task and keeps the records: do the work and end your turn, without \`start\` or \`done\`.

## Writing a plan

Ask the person what you cannot learn from the code. Then give the plan to the \`plan\` tool, or save it as a new file and run \`${dwp} new FILE\`. Either names each mistake by line: fix them, and try again. Show the person the tasks, and leave \`dwp approve\` to them. \`${dwp} new\` also takes a Spec Kit, OpenSpec, Task Master, ralph or Beads plan, or a Markdown checklist.

${PLANNING_GUIDE}
`;
  return wholeFile(`${folder}/dwp/SKILL.md`, "skill", content);
}
