/* The work itself. A pull request has its own diff, so only the files are named. */
import { someOf } from "@dwp/wire";
import type { Look, Report, TaskReport } from "../model/report.ts";
import { LOOK_TITLES, type Story, sizeText, storiesOf } from "../model/story.ts";
import { nested } from "./text.ts";

export function lookLine({ kind, task, message, next }: Look): string {
  return `${LOOK_TITLES[kind]}${task ? ` (${task})` : ""}: ${message}${next ? ` Next: ${next}` : ""}`;
}

export function changes(report: Report, most: number): string[] {
  const storyOf = storiesOf(report);
  const worked = report.tasks.filter(({ summary, changes, proof }) => summary || proof || changes.length > 0);
  const final = storyOf(null);
  return nested(
    [
      ...worked.map((task) => taskLines(task, storyOf(task.id))),
      ...(final.runs.length > 0 ? [["Final Review", ...reviewLines(final)]] : []),
    ],
    most,
  );
}

function taskLines({ id, title, summary, changes, proof }: TaskReport, story: Story): string[] {
  const paths = new Set(changes.flatMap(({ files }) => files.map(({ path }) => path)));
  return [
    `${id}: ${title}`,
    ...(summary ? [summary] : []),
    ...(paths.size > 0 ? [`${sizeText(changes)}: ${someOf([...paths], 6)}`] : []),
    ...(proof ? [`The proof is ${proof.level}: ${proof.reason}.`] : []),
    ...reviewLines(story),
  ];
}

function reviewLines({ episodes }: Story): string[] {
  return episodes.flatMap(({ kind, title, text }) =>
    kind === "review" ? `${title}${text ? `. ${text}` : ""}` : [],
  );
}
