// For dwp's own packages. Any release may change it.

export { splitCommand, withPaneFlag, withPlanFlag } from "./shell/dwp-command.ts";
