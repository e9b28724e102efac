// The parts that briefs are made of, for dwp's own packages. Any release may change it.
export { otherTaskSections, summaryOf } from "./other-tasks.ts";
export { bullets, clipped, fitted, paragraphs, prose, renderBrief } from "./sections.ts";
