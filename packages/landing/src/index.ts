export { land } from "./land.ts";
export type { LandedCommit, LandRequest, LandResult } from "./request.ts";
