import { resolve } from "node:path";
import { VIEW_NAMES, type ViewName } from "@dwp/outcomes";
import { type RenderRequest, renderViews } from "@dwp/outcomes/internal";
import { Refusal } from "@dwp/wire";
import { type CommandGroup, defineCommand } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { planRef, WRITE_OPTIONS } from "./shared/plan.ts";

const render = defineCommand({
  summary: "Write the Markdown views that are out of date",
  options: {
    ...WRITE_OPTIONS,
    view: { value: "NAMES", default: "tasks,evidence,audit", help: `some of ${VIEW_NAMES.join(",")}` },
    all: { help: "every view" },
    out: { value: "DIR", help: "default: views/ in the plan" },
    reconcile: {
      value: "MODE",
      choices: ["human-wins", "generated-wins"],
      help: "what to do with a view that was edited by hand",
    },
    authority: { value: "NAME", help: "who decides; needed with --reconcile" },
  },
  exitCodes: { divergence: 5 },
  async run(options, session) {
    const views = options.all ? VIEW_NAMES : viewsOf(options.view);
    const outDir = options.out === undefined ? undefined : resolve(session.cwd, options.out);
    const rendered = await renderViews(planRef(options, session), {
      views,
      outDir,
      reconcile: reconcileOf(options),
    });
    const names = rendered.map(({ view, reconciled }) =>
      reconciled ? `${view} (reconciled: ${reconciled})` : view,
    );
    return {
      text:
        names.length > 0 ? `OK: rendered ${names.join(", ")}` : "OK: no view changed (all are up to date)",
      json: { rendered: rendered.map(({ view, reconciled = null }) => ({ view, reconciled })) },
    };
  },
});

export const command: CommandGroup = { summary: "Render a plan's records as Markdown", verbs: { render } };

function viewsOf(list: string): ViewName[] {
  return [...new Set(list.split(",").map((name) => name.trim()))].map((name) => {
    const view = VIEW_NAMES.find((known) => known === name);
    if (view) return view;
    throw usageError(`There is no view '${name}'.`, `Pass some of ${VIEW_NAMES.join(", ")}.`);
  });
}

function reconcileOf({
  reconcile: mode,
  authority,
}: {
  reconcile?: "human-wins" | "generated-wins";
  authority?: string;
}): RenderRequest["reconcile"] {
  if (mode === undefined) return undefined;
  if (authority !== undefined) return { mode, authority };
  throw new Refusal({
    code: "invalid_authority",
    message: "Reconciling is a person's decision.",
    next: "Name them with --authority.",
  });
}
