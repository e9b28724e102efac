export type { Account, Pool, Tier } from "./account/account.ts";
export { accountNamed, poolDigest, profileOf, type Via, viaOf } from "./account/account.ts";
export type { PoolContext } from "./account/environment.ts";
export { type ReadOptions, readCapacity, restOf } from "./capacity/read.ts";
export type { Capacity, CapacityVerdict, CapacityVerdict as Verdict } from "./capacity/verdict.ts";
export { poolPath, readPool } from "./declaration/pool-file.ts";
export type { Activity } from "./descriptor/activity.ts";
export type { Ending } from "./descriptor/ending.ts";
export type { AgentRole } from "./descriptor/launch.ts";
export type { AgentProgress } from "./descriptor/output.ts";
export type { Conversation, Tokens } from "./descriptor/usage.ts";
export {
  isExclusive,
  type Leased,
  type LeaseOptions,
  leaseAccount,
  leasesOf,
  releaseLeases,
} from "./leases/leases.ts";
export { type Candidate, NoAccount, type PickRequest, pickAccount, suits } from "./leases/pick.ts";
export { surveyPool } from "./leases/survey.ts";
export type { Lease } from "./leases/table.ts";
export { whyUnavailable } from "./machine/availability.ts";
export type { AgentRun, AgentRunOptions, Allowance } from "./run/options.ts";
export type { AgentReport, AgentStatus } from "./run/report.ts";
export { runAgent } from "./run/run.ts";
