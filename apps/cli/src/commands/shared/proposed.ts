/* A plan that an agent wrote, as the person first sees it. */
import { relative } from "node:path";
import { showChanges } from "@dwp/authoring";
import { type Outlook, outlookOf, type Proposed } from "@dwp/planner";
import { countOf, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import type { Outcome, Session } from "../../shell/command.ts";
import { stepForPlan } from "./plan.ts";
import { columns } from "./style.ts";

/** `planning` tells what the planning itself took, where dwp knows. */
export function proposedOutcome(
  proposed: Proposed,
  session: Session,
  planning?: { readonly text: string; readonly json: unknown },
): Outcome {
  const { file, dir, replaces, contract, warnings, changes, invalidated, reopened } = proposed;
  for (const warning of warnings) session.warn(warning);
  const outlook = outlookOf(contract);
  const { waves, turns, limits, needs } = outlook;
  const next = stepFor(proposed, session);
  const shown = (path: string): string => relative(session.cwd, path);
  const blocks = replaces
    ? [
        `Wrote ${shown(file)}, an edit of ${shown(replaces)}, which is unchanged:`,
        showChanges(changes),
        reopened.length > 0 && `Done now, and open again afterwards: ${someOf(reopened)}.`,
      ]
    : [`Wrote ${shown(file)}: ${contract.outcome.statement.trim()}`, wavesText(outlook)];
  const cost = [planning?.text, !replaces && costText(outlook)].filter(Boolean).join(" ");
  const help =
    needs.length > 0
      ? ["It will need you for:", ...needs].join("\n  - ")
      : "Once approved, it needs nothing of you.";
  return {
    text: [...blocks, cost, help, `Nothing is approved or run yet.\nNext: ${next}`]
      .filter(Boolean)
      .join("\n\n"),
    json: {
      kind: replaces ? "edit" : "new",
      file,
      replaces: replaces ?? null,
      plan: dir ? contract.plan : null,
      dir: dir ?? null,
      waves: waves.map((wave) => wave.map(({ id }) => id)),
      turns,
      limits,
      needs,
      changes,
      evidence_invalidated: invalidated,
      reopened,
      planning: planning?.json ?? null,
      warnings,
      next,
    },
  };
}

function wavesText({ waves }: Outlook): string {
  const rows = waves.flatMap((wave, at) =>
    wave.map(({ id, title, parallel_safe }, nth) => [
      nth === 0 ? `Wave ${at + 1}` : "",
      id,
      `${title.replace(/\s+/g, " ")}${parallel_safe && wave.length > 1 ? " (parallel)" : ""}`,
    ]),
  );
  return columns(rows);
}

function costText({ turns, limits }: Outlook): string {
  const bound =
    limits.length > 0
      ? `Its limits: ${limits.join(", ")}.`
      : 'No limit is set; to set one, add "limits: {spend: 20 USD}".';
  return `A run takes about ${countOf(turns.writers, "agent turn")} and ${countOf(turns.reviews, "review")}, and more for retries.\n${bound}`;
}

function stepFor({ file, dir, replaces }: Proposed, session: Session): string {
  const word = (path: string): string => shellWord(relative(session.cwd, path));
  const approve = dir ? stepForPlan("dwp approve", dir, session) : `dwp new ${word(replaces ?? file)}`;
  return replaces ? `mv ${word(file)} ${word(replaces)} && ${approve}` : approve;
}
