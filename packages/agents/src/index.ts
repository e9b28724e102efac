export type { HookInput, HookRequest } from "./hooks/request.ts";
export { type HookName, runHook } from "./hooks/run.ts";
export { recordedContextUse } from "./hooks/session-notes.ts";
export { PERSONS_VERBS, personsVerbIn } from "./rules/persons-verbs.ts";
export { WORKING_RULES } from "./rules/working-rules.ts";
export { AGENT_NAMES } from "./setup/agent-names.ts";
