export { generationOf } from "./generation.ts";
export { contractId } from "./identity.ts";
export { type ContractIndex, indexContract, isGranted } from "./lookup.ts";
export type { Manifest } from "./manifest.ts";
export { type Policy, policyOf } from "./policy.ts";
export { type Draft, readContract, readDraft } from "./read.ts";
export type { Capability, Contract, Criterion, Generation, Limit, Task, Trust } from "./shape.ts";
