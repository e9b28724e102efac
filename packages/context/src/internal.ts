// For dwp's own packages. Any release may change it.

export { saveManifest } from "./save.ts";
