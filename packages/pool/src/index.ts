export type { Account, Pool } from "./account/account.ts";
export { accountNamed, poolDigest, profileOf, type Via, viaOf } from "./account/account.ts";
export type { PoolContext } from "./account/environment.ts";
export { type ReadOptions, readCapacity, restOf } from "./capacity/read.ts";
export type { Capacity, CapacityVerdict, CapacityVerdict as Verdict } from "./capacity/verdict.ts";
export { poolPath, readPool } from "./declaration/pool-file.ts";
export type { AgentProgress, AgentStatus, Tokens } from "./descriptor/output.ts";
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
export type { AgentReport } from "./run/output.ts";
export { type AgentRun, type AgentRunOptions, runAgent } from "./run/run.ts";
