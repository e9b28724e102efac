import { elapsedText, usageText } from "@dwp/report/internal";
import {
  CHANGE_TITLES,
  type Episode,
  LOOK_TITLES,
  resultOf,
  spaced,
  type TaskStory,
} from "@dwp/report/internal/watch";
import { printable, someOf } from "@dwp/wire";
import type { Colors } from "../shared/style.ts";
import { oneLine } from "../status/run.ts";
import { inLookOf } from "../status/text.ts";

const FILES_LISTED = 20;
/** Of a log. An agent's or a person's words are shown whole. */
const LOG_LINES = 8;
const UNDER_THE_TIME = " ".repeat("  00:00:00  ".length);

/** The story is already free of control characters. */
export function storyText(story: TaskStory, colors: Colors): string {
  const { id, title, state, after, description, criteria, proof, spend, lane } = story;
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", colors.bold(heading), ...lines] : [];
  const facts = [
    inLookOf(state, spaced(state), colors),
    after.length > 0 && `after ${someOf(after)}`,
    usageText(spend),
  ];
  const looks = story.attention.flatMap(({ kind, message }) =>
    indented(`${colors.yellow(LOOK_TITLES[kind])}: ${message}`),
  );
  const checks = criteria.flatMap((one) => [
    ...indented(
      `${one.satisfied ? colors.green("✓") : "○"} ${one.id}: ${one.statement} (${resultOf(one, story.started)})`,
    ),
    ...(one.statement.includes(one.check) ? [] : indented(colors.dim(one.check), "    ")),
  ]);
  const now =
    lane &&
    `  ${oneLine(lane.doing)}${lane.account ? ` (${lane.account})` : ""}, for ${elapsedText(lane.since, Date.now())}`;
  return [
    `${colors.bold(id)}: ${oneLine(title)}`,
    facts.filter(Boolean).join(", "),
    ...section("Needs a look", looks),
    ...section("Wanted", description ? indented(description) : []),
    ...section("Evidence", [
      ...checks,
      ...(proof ? indented(`The proof is ${proof.level}: ${proof.reason}.`) : []),
    ]),
    ...section(
      "Story",
      story.episodes.flatMap((episode) => episodeLines(episode, colors)),
    ),
    ...section(
      "Changes",
      story.changes.flatMap((change) => changeLines(change, colors)),
    ),
    ...section("Now", [...(now ? [now] : []), ...story.activity.map((line) => activityLine(line, colors))]),
  ].join("\n");
}

/** Times are local, as in the run's own lines. */
export function episodeLines({ at, kind, went, title, text }: Episode, colors: Colors): string[] {
  const paint = went === null ? String : went === "well" ? colors.green : colors.red;
  const lines = text === null ? [] : indented(text, UNDER_THE_TIME);
  return [
    timed(new Date(at), paint(oneLine(title)), colors),
    ...(kind === "setback" ? lines.slice(-LOG_LINES) : lines),
  ];
}

export function timed(time: Date, text: string, colors: Colors): string {
  return `  ${colors.dim(time.toTimeString().slice(0, 8))}  ${text}`;
}

export function activityLine(line: string, colors: Colors): string {
  return `${colors.dim("    │")} ${line}`;
}

export function patchText(patch: string, colors: Colors): string {
  return printable(patch.replace(/\r$/gm, "")).replace(/^(?:diff |@@|[+-]).*/gm, (line) => {
    if (/^(diff|\+\+\+|---) /.test(line)) return colors.bold(line);
    return colors[line.startsWith("@") ? "cyan" : line.startsWith("+") ? "green" : "red"](line);
  });
}

function changeLines({ kind, files }: TaskStory["changes"][number], colors: Colors): string[] {
  const listed = files.slice(0, FILES_LISTED).map(({ path, renamed_from, lines }) => {
    const size = lines ? `${colors.green(`+${lines.added}`)} ${colors.red(`-${lines.removed}`)}` : "binary";
    return `    ${oneLine(renamed_from === null ? path : `${renamed_from} → ${path}`)}  ${size}`;
  });
  const rest = files.length - listed.length;
  return [`  ${CHANGE_TITLES[kind]}:`, ...listed, ...(rest > 0 ? [`    and ${rest} more`] : [])];
}

function indented(text: string, margin = "  "): string[] {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => `${margin}${line}`.trimEnd());
}
