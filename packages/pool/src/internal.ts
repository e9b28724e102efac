// For dwp's own packages. Any release may change it.

export { isShipped, poolOf, TIERS, tierOf, VIAS } from "./account/account.ts";
export { accountEnv, type Screen, screenFor } from "./account/environment.ts";
export { statusLineWindows } from "./agent-clis/claude/quota.ts";
export { type CapacityNote, capacityLine, parseCapacityLine } from "./capacity/line.ts";
export { type OwnCapacity, ownCapacity } from "./capacity/own.ts";
export { endRest, recordLimit, recordReading } from "./capacity/read.ts";
export { changeGlobalPool, globalPoolDir, installedAccounts, readGlobalPool } from "./declaration/global.ts";
export { withAccount, withAccountFields, writePool } from "./declaration/pool-file.ts";
export { anchorProgram, untrackedScriptWarnings } from "./declaration/program-path.ts";
export { endOf } from "./descriptor/ending.ts";
export { lastLine, maybe, parsedAs } from "./descriptor/lenient.ts";
export type {
  AgentSetup,
  DenyRulesFile,
  JsonSetupEntry,
  SetupFile,
  TomlServerFile,
} from "./descriptor/setup.ts";
export { renewLease } from "./leases/leases.ts";
export { whyUnconfinable } from "./machine/availability.ts";
export { strayKeyNotice } from "./machine/stray-keys.ts";
export { commandsNeededBy, EVERYDAY } from "./permissions/commands.ts";
export { commandsOfPlan } from "./permissions/plan.ts";
export { outputReader } from "./run/output.ts";
export { restAfter } from "./run/run.ts";
