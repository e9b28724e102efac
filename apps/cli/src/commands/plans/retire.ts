import { basename } from "node:path";
import { setClosed } from "@dwp/ledger/internal";
import type { JudgedLeftover, KeptFor } from "@dwp/runner/internal";
import { countOf } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { confirmAtTerminal } from "../shared/confirm.ts";
import { planRef, READ_OPTIONS, WRITE_OPTIONS } from "../shared/plan.ts";
import { BY_OPTION, presentSpeaker } from "../steer/speaker.ts";

export const close = defineCommand({
  summary: "Retire a plan, so that no command or hook picks it; nothing is deleted",
  args: { "[plan]": "the plan, as with --plan" },
  options: { undo: { help: "open a closed plan again" }, ...BY_OPTION, ...WRITE_OPTIONS },
  async run(options, session, [named]) {
    const ref = planRef({ ...options, plan: named ?? options.plan }, session);
    const [plan, closed] = [basename(ref.dir), !options.undo];
    const changed = await setClosed(ref, closed, await presentSpeaker(ref, options, session));
    const state = closed ? "closed" : "open";
    const next = closed ? `dwp plans clean --plan ${plan}` : `dwp status --plan ${plan}`;
    return {
      text: `${plan} is ${state}${changed ? "" : " already"}.${closed ? " Its records stay, and --plan still reaches them." : ""}\nNext: ${next}`,
      json: { plan, closed, changed, next },
    };
  },
});

const REASONS: Readonly<Record<KeptFor, string>> = {
  in_use: "a lead or an agent may be at work on its plan",
  needed: "its plan may still need it, until dwp plans close",
  checked_out: "a checkout stands on it",
  unmerged: "not all that it holds is merged",
};

export const clean = defineCommand({
  summary: "List the workspaces and refs that plans have left, and remove those that hold nothing unmerged",
  args: { "[plan]": "the plan, as with --plan" },
  options: {
    plan: { ...READ_OPTIONS.plan, help: "a plan's folder, number or slug; default: every plan" },
    "dry-run": { help: "list them, and remove nothing" },
  },
  async run(options, session, [named = options.plan]) {
    const { findLeftovers, judgeLeftovers, removeLeftovers, diskUsageText } = await import(
      "@dwp/runner/internal"
    );
    const only = named === undefined ? undefined : basename(planRef({ plan: named }, session).dir);
    const judged: JudgedLeftover[] = [];
    for (const found of await findLeftovers(session, only)) judged.push(...(await judgeLeftovers(found)));
    const listing = judged.map(({ leftover, keptFor }) => {
      const what =
        leftover.kind === "ref" ? leftover.name : `${leftover.name} (${diskUsageText([leftover])})`;
      return keptFor ? `keep    ${what}: ${REASONS[keptFor]}` : `remove  ${what}`;
    });
    const going = judged.flatMap(({ leftover, keptFor }) => (keptFor ? [] : leftover));
    const refs = going.filter(({ kind }) => kind === "ref").length;
    const tally = `${countOf(going.length - refs, "workspace")} (${diskUsageText(going)}) and ${countOf(refs, "ref")}`;

    const removes = going.length > 0 && !options["dry-run"];
    const wasShown =
      removes && (await confirmAtTerminal([...listing, `Remove ${tally}?`].join("\n"), session));
    const saved = removes ? await removeLeftovers(judged, session.env) : [];
    for (const { what, where } of saved) session.warn(`kept ${what} in ${where}`);
    const lines = [
      ...(wasShown ? [] : listing),
      going.length === 0 ? "Nothing to remove." : `${removes ? "Removed" : "Would remove"} ${tally}.`,
      ...(judged.some(({ keptFor }) => keptFor === "unmerged")
        ? ["Unmerged work is yours to delete: a folder with rm -r, a ref with git update-ref -d."]
        : []),
    ];
    const leftovers = judged.map(({ shelf, leftover, keptFor }) => ({
      plan: shelf.plan,
      kind: leftover.kind,
      name: leftover.name,
      bytes: leftover.kind === "ref" ? null : leftover.bytes,
      kept_for: keptFor ?? null,
      removed: removes && !keptFor,
    }));
    return { text: lines.join("\n"), json: { leftovers } };
  },
});
