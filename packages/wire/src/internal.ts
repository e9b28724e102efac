// For dwp's own packages. Any release may change it.

export { lineFinder, syntaxProblem } from "./document.ts";
export { linesOf } from "./lines.ts";
export { partsOf } from "./refusal.ts";
export { splitCommand, withPaneFlag, withPlanFlag } from "./shell/dwp-command.ts";
export { cutToEnd, quotedOutput } from "./text.ts";
