// Apart from the main entry point, so that the hooks do not load the JSON and TOML editors.

export { diagnose, type Health } from "./doctor/diagnose.ts";
export type { Diagnosis } from "./doctor/diagnosis.ts";
export { removeSetup, type SetupRequest, type SetupResult, setUpRepository } from "./setup/init.ts";
export type { Installation } from "./setup/launcher.ts";
