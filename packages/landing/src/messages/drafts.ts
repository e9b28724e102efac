/* The commits that a landing will make: their files, their messages and their authors. */
import { redactSecrets } from "@dwp/io";
import { git, tryGit } from "@dwp/io/git";
import { summaryOf } from "@dwp/runner/internal/briefs";
import { Refusal } from "@dwp/wire";
import { pathsBetween } from "@dwp/workspace/internal";
import type { Step } from "../faults.ts";
import type { LandedCommit, Landing } from "../request.ts";
import { bodyOf, wrapped } from "./body.ts";
import { type Convention, conventionOf, subjectIn } from "./convention.ts";

export interface Draft extends LandedCommit {
  readonly tree: string;
  /** For `git commit`. */
  readonly flags: readonly string[];
}

export interface Manner extends Convention {
  /** The person signs off most of their own commits here. */
  readonly signsOff: boolean;
}

interface Words {
  readonly title: string;
  readonly body: string;
  readonly trailer: string;
}

const COMMITS_READ = 50;
const COMMITLINT = /^(\.commitlintrc|commitlint\.config)(\.\w+)?$/m;

export async function mannerAt({ repository: { top } }: Landing, commit: string): Promise<Manner> {
  const format = "--format=%ae%x00%s%x00%(trailers:key=Signed-off-by,valueonly,separator=%x20)";
  const flags = ["--no-merges", "--no-commit-header", `--max-count=${COMMITS_READ}`, format];
  const log = (await git(top, ["rev-list", ...flags, commit, "--"]))
    .split("\n")
    .map((line) => line.split("\0"));
  const email = await tryGit(top, ["config", "user.email"]);
  const own = log.filter(([author]) => author === email);
  const hasCommitlint = COMMITLINT.test(await git(top, ["ls-tree", "--name-only", commit]));
  return {
    ...conventionOf(
      log.map(([, subject = ""]) => subject),
      hasCommitlint,
    ),
    signsOff: own.filter(([, , signer]) => signer).length > own.length / 2,
  };
}

export async function draftCommits(
  landing: Landing,
  manner: Manner,
  base: string,
  steps: readonly Step[],
): Promise<Draft[]> {
  const { plan, repository, request } = landing;
  const drafts: Draft[] = [];
  for (const step of steps) drafts.push(await draftOf(landing, manner, step));
  const { tree } = drafts.at(-1) as Draft;
  if (!request.squash || drafts.length === 1) return drafts;

  const paths = await pathsBetween(repository, base, tree);
  const titles = drafts.map(
    ({ tasks: [task = ""], message }) => plan.index.tasks.get(task)?.title ?? message.split("\n")[0],
  );
  const words = {
    title: goalOf(landing),
    body: [...new Set(titles)].flatMap((title) => wrapped(`- ${title}`, "  ")).join("\n"),
    trailer: `Dwp-Plan: ${plan.contract.plan}`,
  };
  return [
    {
      tree,
      paths,
      tasks: [...new Set(drafts.flatMap(({ tasks }) => tasks))],
      ...written(landing, manner, words, paths),
    },
  ];
}

export function goalOf({ plan }: Landing): string {
  return plan.contract.outcome.statement;
}

/** A title as the person asked for subjects, or else as the repository writes them. */
export function subjectFor(
  { request, ref }: Landing,
  manner: Manner,
  title: string,
  paths: readonly string[],
): { subject: string; isWhole: boolean } {
  const clean = redactSecrets(title, ref.env);
  if (request.subject === undefined) return subjectIn(manner, clean, paths);
  const { subject, isWhole } = subjectIn({ ...manner, prefix: "none" }, clean, paths);
  return {
    subject: request.subject.trim().replaceAll("{title}", () => subject),
    isWhole: isWhole && request.subject.includes("{title}"),
  };
}

export function subjectRefusal(subject: string | undefined): Refusal | undefined {
  if (subject === undefined || /^\s*\S[^\r\n]*\s*$/.test(subject)) return undefined;
  return new Refusal({
    kind: "usage",
    code: "invalid_subject",
    message: "A subject must be one line of text.",
    next: "dwp land --subject 'ABC-1: {title}'",
  });
}

async function draftOf(landing: Landing, manner: Manner, { patch, tree, paths }: Step): Promise<Draft> {
  const { plan, repository } = landing;
  const { task, run, commits } = patch;
  if (task === undefined) {
    const format = ["--no-commit-header", "--max-count=1", "--format=%an <%ae>%x00%aI%x00%B"];
    const [author, date, message = ""] = (
      await git(repository.top, ["rev-list", ...format, ...commits, "--"])
    ).split("\0");
    return { tree, paths, tasks: [], message, flags: [`--author=${author}`, `--date=${date}`] };
  }
  // The description is what the person approved, and says why. Without one, the agent's summary says what.
  const words = {
    title: plan.index.tasks.get(task)?.title ?? task,
    body: bodyOf(plan.policy.tasks?.[task]?.description ?? summaryOf(plan, run) ?? ""),
    trailer: `Dwp-Task: ${plan.contract.plan}/${task}`,
  };
  return { tree, paths, tasks: [task], ...written(landing, manner, words, paths) };
}

function written(
  landing: Landing,
  manner: Manner,
  { title, body, trailer }: Words,
  paths: readonly string[],
): Pick<Draft, "message" | "flags"> {
  const { subject, isWhole } = subjectFor(landing, manner, title, paths);
  const prose = redactSecrets(
    [!isWhole && bodyOf(title), body].filter(Boolean).join("\n\n"),
    landing.ref.env,
  );
  return {
    message: `${[subject, prose, trailer].filter(Boolean).join("\n\n")}\n`,
    flags: manner.signsOff ? ["--signoff"] : [],
  };
}
