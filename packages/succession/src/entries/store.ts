export type { AddonStore, LeadStore } from "../addons/interface.ts";
export { leadStoreSuite, type StoreTest } from "../addons/suite.ts";
