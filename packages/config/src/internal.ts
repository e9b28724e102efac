// For dwp's own packages. Any release may change it.
export * from "./index.ts";
export { isAbility, isAddonKey } from "./names.ts";
export { repositoryOfPlan, staysInCheckout } from "./read.ts";
export { warningsAbout } from "./resolve.ts";
export { addonKeySchema, versionTagSchema } from "./schema.ts";
export { recordedAddons } from "./write.ts";
