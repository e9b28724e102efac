// For dwp's own packages. Any release may change it.

export { syntaxProblem } from "./document.ts";
export { splitCommand, withPaneFlag, withPlanFlag } from "./shell/dwp-command.ts";
