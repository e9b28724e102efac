export type { Account, Pool } from "./account/account.ts";
export type { PoolContext } from "./account/environment.ts";
export { readCapacity } from "./capacity/read.ts";
export type { Capacity, Verdict } from "./capacity/verdict.ts";
export { readPool } from "./declaration/pool-file.ts";
export { type Leased, type LeaseOptions, leaseAccount, releaseLeases } from "./leases/leases.ts";
export { NoAccount, type PickRequest } from "./leases/pick.ts";
export { type AgentRun, type AgentRunOptions, runAgent } from "./run/run.ts";
