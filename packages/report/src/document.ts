// Apart from the main entry point, so that `dwp next` and the hooks do not load the renderers.

export { reportHtml } from "./html/page.ts";
export { reportMarkdown } from "./markdown/document.ts";
export { bullet as markdownBullet, text as markdownLine } from "./markdown/text.ts";
export type { Report } from "./model/report.ts";
export { reportLine } from "./model/wording.ts";
export { buildReport, type ReportOptions } from "./records/build.ts";
export { saveReport } from "./save.ts";
