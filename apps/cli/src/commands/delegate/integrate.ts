import { type Integration, keptPath, landDelegation } from "@dwp/runner/internal";
import { countOf, isRefusal, Refusal, someOf } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { stepForPlan } from "../shared/plan.ts";
import { EXIT_CODES, ID_ARGUMENT, onlyOne, SELECT_OPTIONS, selected } from "./verb.ts";

/** Refusals that are fixed in the delegate's worktree. */
const ABOUT_THE_WORK = ["out_of_scope", "protected_path_changed", "merge_conflict"] as const;

export const integrate = defineCommand({
  summary: "Check an agent's work against its scope, and merge it",
  args: ID_ARGUMENT,
  options: SELECT_OPTIONS,
  exitCodes: EXIT_CODES,
  async run(options, session, [named]) {
    const { ref, id, run } = onlyOne(selected("work", named, options, session));
    const landed = await landDelegation(ref, { id, signal: session.interruption() }).catch(
      (error: unknown) => {
        if (!isRefusal(error, ...ABOUT_THE_WORK)) throw error;
        const where = keptPath(run) ?? `the branch ${run?.worktree?.branch}`;
        const message = `${id} was not merged: ${error.message}\nThis checkout is as it was. The work is in ${where}`;
        const next = `${error.next}\nThen: dwp delegate integrate ${id}`;
        throw new Refusal({ kind: error.kind, code: error.code, message, next });
      },
    );

    const { task, outcome, commit = null, files, setAside, setup, worktree = null } = landed;
    const failure = setup instanceof Refusal ? setup.message : undefined;
    const next = stepForPlan(
      `${failure ? "fix the setup and run it, then " : ""}dwp done ${task}`,
      ref.dir,
      session,
    );
    const lines = [
      headlineOf(landed),
      ...(setAside.length > 0
        ? [`  set aside, as scratch, or new and outside its scope: ${someOf(setAside)}`]
        : []),
      ...(setup
        ? [
            failure
              ? `FAILED: a lockfile changed, and ${failure}`
              : "  a lockfile changed, so setup ran again",
          ]
        : []),
      ...(worktree ? [`  ${worktree} was kept: it holds something that is not merged`] : []),
      `Next: ${next}`,
    ];
    const setupState = setup ? (failure ? "failed" : "passed") : null;
    return {
      text: lines.join("\n"),
      json: {
        delegation_id: id,
        task,
        outcome,
        commit,
        files,
        set_aside: setAside,
        setup: setupState,
        worktree,
        next,
      },
      exitCode: failure ? 1 : 0,
    };
  },
});

function headlineOf({ id, task, outcome, commit = "", files }: Integration): string {
  if (outcome === "no_changes")
    return `OK: ${id} changed no file, so nothing was merged and ${task} stays open`;
  if (outcome === "already_merged") return `OK: ${id} is already merged, as ${commit.slice(0, 12)}`;
  return `OK: ${id} merged as ${commit.slice(0, 12)} (${countOf(files.length, "file")}: ${someOf(files)})`;
}
