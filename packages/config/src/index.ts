export { installAddon, installedAddons } from "./installed.ts";
export {
  ABILITIES,
  type Abilities,
  type Ability,
  ADDON_KEYS,
  type AddonKey,
  isAbility,
  isAddonKey,
} from "./names.ts";
export { type NotifySetting, notifySetting } from "./notify.ts";
export { type ConfigLocation, readConfig, repositoryOfPlan, staysInCheckout } from "./read.ts";
export {
  type AddonSetting,
  allEnabledAddons,
  type Config,
  type ConfigWarning,
  enabledAddons,
  type InstalledAddon,
  warningsAbout,
} from "./resolve.ts";
export { addonKeySchema, versionTagSchema } from "./schema.ts";
export {
  type AddonEntry,
  recordedAddons,
  setAddon,
  setBenchmark,
  setDebate,
  setHostAbility,
} from "./write.ts";
