/* A pull request's text, in one screen: what changed, how it was proven, and what to look at. It does no I/O. */
import { redactSecrets } from "@dwp/io";
import { markdownBullet, markdownLine, type Report } from "@dwp/report/document";
import { countOf, cut, someOf } from "@dwp/wire";
import type { Proven } from "../destination.ts";
import type { LandedCommit } from "../request.ts";

const MOST_CHANGES = 10;
const MOST_CHECKS = 4;
const MOST_DOUBTS = 6;
const LINE = 200;
const [BEGIN, END] = ["<!-- dwp land: begin -->", "<!-- dwp land: end -->"];

export function pullRequestText(
  report: Report,
  landed: Pick<Proven, "commits" | "passed" | "notes"> & { readonly onto: string },
  env: NodeJS.ProcessEnv,
): string {
  const { commits, passed, notes, onto } = landed;
  const list = (lines: readonly string[], most: number): string =>
    [...lines.slice(0, most), ...(lines.length > most ? [`And ${lines.length - most} more.`] : [])]
      .map((line) => markdownBullet(shortened(redactSecrets(line, env))))
      .join("\n");
  const open = report.tasks.filter(({ state }) => state !== "done").map(({ title }) => title);
  const { state = "none", finding } = report.review ?? {};
  const doubts = [
    ...(open.length > 0 ? [`Not done yet: ${someOf(open)}`] : []),
    ...(finding && state !== "missing" ? [`The review found: ${finding}`] : []),
    ...notes,
    ...report.caveats.filter(({ kind }) => kind !== "unconfirmed").map(({ message }) => message),
    ...report.decisions.map(({ choice, reason }) => `An agent decided: ${choice} (${reason})`),
  ];
  const reviewed = ["none", "missing"].includes(state)
    ? "No agent reviewed the whole diff."
    : `An agent's review of the whole diff: ${state}.`;
  const bySuiteFirst = passed.toSorted((a, b) => Number(b.kind === "suite") - Number(a.kind === "suite"));
  return [
    markdownBullet(redactSecrets(report.goal, env)).slice("- ".length),
    "### What changed",
    list(
      commits.flatMap((commit) => changesOf(report, commit)),
      MOST_CHANGES,
    ),
    "### How it was proven",
    `dwp ran ${countOf(passed.length, "check")} on the last commit, on top of ${markdownLine(onto)}, and ${passed.length === 1 ? "it" : "each"} passed. ${reviewed}`,
    list(
      bySuiteFirst.map(({ command }) => command),
      MOST_CHECKS,
    ),
    "### What to look at",
    doubts.length > 0 ? list(doubts, MOST_DOUBTS) : "Nothing was flagged.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Replaces dwp's part of a pull request's text, and keeps what people have written around it. */
export function withOurText(body: string, text: string): string {
  const ours = `${BEGIN}\n${text}\n${END}`;
  const [from, to] = [body.indexOf(BEGIN), body.lastIndexOf(END)];
  if (from >= 0 && to > from) return `${body.slice(0, from)}${ours}${body.slice(to + END.length)}`.trimEnd();
  return [body.trimEnd(), ours].filter(Boolean).join("\n\n");
}

function changesOf(report: Report, { tasks, message, paths }: LandedCommit): string[] {
  const titles = report.tasks.filter(({ id }) => tasks.includes(id)).map(({ title }) => title);
  if (titles.length > 1) return titles;
  return [`${titles[0] ?? message.split("\n")[0]} (${someOf(paths, 3)})`];
}

function shortened(words: string): string {
  const line = words.replace(/\s+/g, " ").trim();
  return cut(line, LINE) === line ? line : `${cut(line, LINE)}…`;
}
