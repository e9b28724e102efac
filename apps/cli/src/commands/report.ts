import { join, resolve } from "node:path";
import { buildReport, reportHtml, reportLine, reportMarkdown, saveReport } from "@dwp/report/document";
import { withPlanFlag } from "@dwp/wire/internal";
import { defineCommand } from "../shell/command.ts";
import { planRef, READ_OPTIONS, REPO_OPTION } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Write the plan's report, as a web page and as Markdown",
  options: {
    ...READ_OPTIONS,
    ...REPO_OPTION,
    out: {
      value: "FILE",
      help: "where to write it, or - to print it; default: report.html and report.md in the plan's folder",
    },
    markdown: { help: "Markdown for a pull request, printed unless --out is given; a FILE.md implies it" },
  },
  async run(options, session) {
    const ref = planRef(options, session);
    const report = await buildReport(ref);
    const documentFor = (file: string): string =>
      (options.markdown || /\.(md|markdown)$/i.test(file) ? reportMarkdown : reportHtml)(report);
    const out = options.out ?? (options.markdown || session.format === "json" ? "-" : undefined);
    if (out === "-") return { json: report, text: documentFor(out) };

    const files =
      out === undefined
        ? [join(ref.dir, "report.html"), join(ref.dir, "report.md")]
        : [resolve(session.cwd, out)];
    for (const file of files) saveReport(file, documentFor(file), ref.dir);
    const lines = [
      reportLine(report),
      ...files.map((file) => `Wrote ${file}`),
      `Next: ${withPlanFlag(report.next, options.plan)}`,
    ];
    return { json: report, text: lines.join("\n") };
  },
});
