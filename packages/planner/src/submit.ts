/* A plan from an agent, whichever agent that is: judged, then saved beside whatever the person already has. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import {
  createPlanFile,
  fileTaken,
  isSameName,
  nameOf,
  type Preview,
  previewEdit,
  previewPlan,
  withMissingFields,
} from "@dwp/authoring/internal";
import { createExclusive, findSecret } from "@dwp/io";
import { Refusal } from "@dwp/wire";
import type { CurrentPlan, Where } from "./current.ts";

export interface Destination extends Where {
  /** It must not exist. Default: `plan.yaml`, or for an edit `plan.proposed.yaml`; numbered if that is taken. */
  readonly out?: string | undefined;
}

export interface Proposed extends Preview {
  /** The file that was written. */
  readonly file: string;
  /** The plan's folder. An edit of a file that was never drafted has none. */
  readonly dir: string | undefined;
  /** For an edit: the file whose place it is meant to take, which is unchanged. */
  readonly replaces: string | undefined;
}

/** Throws the plan's mistakes, and then has written nothing. It approves nothing, and runs none of the plan's commands. */
export async function submit(
  text: string,
  current: CurrentPlan | undefined,
  to: Destination,
): Promise<Proposed> {
  const { cwd, env, out } = to;
  const fresh = resolve(cwd, out ?? freeName(resolve(cwd, "plan.yaml")));
  const known = findSecret(text, "", env);
  const { contract } = await previewPlan(text, fresh, cwd);
  if (known) throw unusable(`The plan holds ${known.label}. Name only the variable.`);

  if (!current || !isSameName(current.name, nameOf(contract))) {
    if (current && to.plan !== undefined)
      throw unusable(`An edit keeps the plan's name, which is "${current.name}".`);
    const runnable = await withMissingFields(text, { unattended: true });
    const { dir, ...drafted } = await createPlanFile(runnable, fresh, to);
    return {
      contract: drafted.contract,
      warnings: drafted.warnings,
      changes: [],
      invalidated: [],
      reopened: [],
      file: fresh,
      dir,
      replaces: undefined,
    };
  }

  const { changes, invalidated, reopened, ...preview } = await previewEdit(text, current, cwd);
  if (changes.length === 0) throw unchanged(current);
  const file = resolve(cwd, out ?? freeName(current.file.replace(/(\.ya?ml)?$/, ".proposed.yaml")));
  if (!createExclusive(file, text)) throw fileTaken(file, cwd);
  return {
    contract: preview.contract,
    warnings: preview.warnings,
    changes,
    invalidated,
    reopened,
    file,
    dir: current.dir,
    replaces: current.file,
  };
}

export function unusable(message: string): Refusal {
  return new Refusal({ code: "invalid_plan_file", message, next: "Correct the plan, and give it again." });
}

function unchanged({ name }: CurrentPlan): Refusal {
  return new Refusal({
    code: "nothing_proposed",
    message: `The proposal changes nothing in "${name}".`,
    next: "If the plan does not cover it yet, say more exactly what is missing.",
  });
}

function freeName(file: string): string {
  let free = file;
  for (let nth = 2; existsSync(free); nth += 1) free = file.replace(/\.yaml$/, `-${nth}.yaml`);
  return free;
}
