// For dwp's own packages. Any release may change it.

export { accountNamed, poolDigest, profileOf, type Via, viaOf } from "./account/account.ts";
export { accountEnv, type Screen, screenFor } from "./account/environment.ts";
export { statusLineWindows } from "./agent-clis/claude/quota.ts";
export { type CapacityNote, capacityLine, parseCapacityLine } from "./capacity/line.ts";
export { type OwnCapacity, ownCapacity } from "./capacity/own.ts";
export { endRest, type ReadOptions, recordLimit, recordReading, restOf } from "./capacity/read.ts";
export { poolPath, withAccount, withAccountFields, writePool } from "./declaration/pool-file.ts";
export { anchorProgram, untrackedScriptWarnings } from "./declaration/program-path.ts";
export { lastLine, maybe, parsedAs } from "./descriptor/lenient.ts";
export type { AgentProgress, AgentStatus, Tokens } from "./descriptor/output.ts";
export type {
  AgentSetup,
  DenyRulesFile,
  JsonSetupEntry,
  SetupFile,
  TomlServerFile,
} from "./descriptor/setup.ts";
export * from "./index.ts";
export { isExclusive, leasesOf, renewLease } from "./leases/leases.ts";
export { type Candidate, pickAccount, suits } from "./leases/pick.ts";
export { surveyPool } from "./leases/survey.ts";
export type { Lease } from "./leases/table.ts";
export { whyUnavailable } from "./machine/availability.ts";
export { type AgentReport, outputReader } from "./run/output.ts";
