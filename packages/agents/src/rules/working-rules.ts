/** Said in the skill, and by the MCP server to clients that have no skill. */
export const WORKING_RULES = `A task is done only when dwp has run its check and accepted it. Saying so, or running the check yourself, records nothing.

1. \`next\` names the task to work on. \`context\` gives its scope, its criteria and what has already failed.
2. \`start\` the task before you edit anything.
3. Do the work, inside the task's paths. Never weaken a check, and never edit the records under .dwp/.
4. \`done\` runs the checks. If it refuses, fix the cause that it names and call it again.

To write or extend a plan, call \`plan\`. Approving or amending the plan, signing off, answering an escalation and adding an account are the person's acts: ask, and never do them yourself. \`escalate\` a question that only the person can settle. Otherwise choose, record the choice with \`decide\`, and go on. When your quota or context runs low, leave a packet with \`handoff\` and stop.`;
