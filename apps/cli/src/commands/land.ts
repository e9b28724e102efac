import { type LandResult, land } from "@dwp/landing";
import { countOf, someOf } from "@dwp/wire";
import { defineCommand } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { personName } from "./shared/confirm.ts";
import { planRef, READ_OPTIONS, stepForPlan } from "./shared/plan.ts";

export const command = defineCommand({
  summary: "Put a run's result on your branch, or in a pull request, once it is proven there",
  options: {
    ...READ_OPTIONS,
    onto: { value: "BRANCH", help: "where it lands; default: the branch that the plan started from" },
    squash: { help: "make one commit, not one for each task" },
    subject: {
      value: "TEXT",
      help: "each commit's subject, such as 'ABC-1: {title}'; default: the repository's convention",
    },
    partial: { help: "land the tasks that are done, though others are not" },
    pr: { help: "push a branch, and open or update its pull request with gh; no local branch moves" },
    remote: { value: "NAME", help: "with --pr: the remote; default: the branch's own, else origin" },
    branch: { value: "NAME", help: "with --pr: the branch to push; default: dwp/<plan>/pr" },
    "dry-run": { help: "print the commits, and make none" },
    by: { value: "NAME", help: "who lands it; default: git's user.name" },
  },
  async run(options, session) {
    const { onto, squash, subject, partial, pr, remote, branch } = options;
    if (!pr && (remote ?? branch) !== undefined)
      throw usageError(
        "--remote and --branch are for a pull request.",
        "dwp land --pr, or dwp land --onto BRANCH",
      );
    const ref = planRef(options, session);
    const landed = await land(ref, {
      ...{ onto, squash, subject, partial },
      authority: options.by ?? (await personName(session)),
      pullRequest: pr ? { remote, branch } : undefined,
      dryRun: options["dry-run"],
      signal: session.interruption(),
      onProgress: session.progress,
    });
    const { pullRequest, commits, ...facts } = landed;
    const next = stepForPlan(nextAfter(landed, partial), ref.dir, session);
    return {
      text: [...linesOf(landed), ...landed.notes.map((note) => `Note: ${note}`), `Next: ${next}`].join("\n"),
      json: {
        ...facts,
        commits: commits.map(({ id = null, ...commit }) => ({ id, ...commit })),
        pull_request: pullRequest
          ? { url: pullRequest.url, branch: pullRequest.branch, new: pullRequest.isNew }
          : null,
      },
    };
  },
});

function linesOf({ outcome, onto, commits, checks, pullRequest }: LandResult): string[] {
  const count = countOf(commits.length, "commit");
  if (outcome === "up_to_date") return [`${onto} has all of the work already.`];
  if (outcome === "dry_run") {
    const shown = commits.map(({ message, paths }) => `${message.trimEnd()}\n\n[${someOf(paths)}]\n`);
    return [...shown, `${count} would land on ${onto}. Nothing was checked or changed.`];
  }
  const where = pullRequest
    ? `${pullRequest.isNew ? "Opened" : "Updated"} ${pullRequest.url} with ${count} for ${onto}`
    : `Landed ${count} on ${onto}`;
  return [
    `${where}, where ${countOf(checks, "check")} passed.`,
    ...commits.map(({ id = "", message }) => `  ${id.slice(0, 12)} ${message.split("\n")[0]}`),
  ];
}

function nextAfter({ outcome }: LandResult, isPartial: boolean): string {
  if (outcome === "dry_run") return "the same command, without --dry-run";
  if (isPartial) return "dwp status";
  return outcome === "pull_request" ? "once it is merged: dwp plans close" : "dwp plans close";
}
