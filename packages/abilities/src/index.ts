export { allAbilities, declaredAbilities } from "./declared.ts";
export { type Descriptor, descriptorProblems } from "./descriptor.ts";
export { type AbilityQuery, type EffectiveAbilities, effectiveAbilities } from "./effective.ts";
export type { AddonStatus } from "./probe.ts";
export { descriptorOf } from "./shipped.ts";
