/* The last lines of a finished run, and the report that they point to. */
import { join } from "node:path";
import type { PlanRef } from "@dwp/ledger";
import { buildReport, type Report, reportHtml, saveReport } from "@dwp/report/document";
import { LOOK_TITLES } from "@dwp/report/internal/watch";
import { asRefusal, countOf, cut, someOf } from "@dwp/wire";
import { oneLine } from "../status/run.ts";

export interface SavedReport {
  readonly report: Report;
  readonly file: string;
}

const LOOKS_LISTED = 5;

/** A report that cannot be written must not hide how the run ended. */
export async function leaveReport(ref: PlanRef): Promise<SavedReport | undefined> {
  try {
    const [report, file] = [await buildReport(ref), join(ref.dir, "report.html")];
    saveReport(file, reportHtml(report), ref.dir);
    return { report, file };
  } catch (error) {
    const refusal = asRefusal(error);
    if (!refusal) throw error;
    ref.warn?.(`No report was written. ${refusal.message}`);
    return undefined;
  }
}

export function proofLines({ tasks, attention }: Report): string[] {
  const levels = ["strong", "fair", "weak"].flatMap((level) => {
    const ids = tasks.flatMap(({ id, proof }) => (proof?.level === level ? id : []));
    return ids.length > 0 ? `${level} for ${someOf(ids)}` : [];
  });
  const rest = attention.length - LOOKS_LISTED;
  return [
    `Proof: ${levels.join("; ")}.`,
    ...attention
      .slice(0, LOOKS_LISTED)
      .map(
        ({ kind, task, message }) =>
          `${LOOK_TITLES[kind]}${task ? ` (${task})` : ""}: ${cut(oneLine(message.replaceAll("\n", "; ")), 300)}`,
      ),
    ...(rest > 0 ? [`The report has ${countOf(rest, "more thing")} to look at.`] : []),
  ];
}
