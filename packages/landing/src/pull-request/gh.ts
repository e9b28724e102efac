/* All that dwp asks of GitHub's `gh`. */
import { redactSecrets } from "@dwp/io";
import { withoutRepositoryVariables } from "@dwp/io/git";
import { captureProcess } from "@dwp/io/process";
import { Refusal } from "@dwp/wire";
import type { Landing } from "../request.ts";

export interface Proposal {
  /** The remote's, unless gh is to find it. */
  readonly url: string | undefined;
  readonly onto: string;
  readonly branch: string;
}

export interface PullRequest {
  readonly url: string;
  readonly body: string;
}

const TIMEOUT_SECONDS = 120;
const ADDRESS = /^https?:\/\/([^/\s]+)\/([^/\s]+\/[^/\s]+)\/pull\/(\d+)$/m;

export async function findPullRequest(
  landing: Landing,
  { url, onto, branch }: Proposal,
): Promise<PullRequest | undefined> {
  const flags = [`--head=${branch}`, `--base=${onto}`, "--state=open", "--json=url,body,isCrossRepository"];
  // A fork may have a branch of the same name.
  const first = '--jq=map(select(.isCrossRepository | not)) | first // empty | .url + "\\n" + .body';
  const [address = "", ...body] = (await gh(landing, ["pr", "list", ...flags, first], { repo: url })).split(
    "\n",
  );
  return ADDRESS.test(address) ? { url: address, body: body.join("\n") } : undefined;
}

/** Gives its address. */
export async function createPullRequest(
  landing: Landing,
  { url, onto, branch }: Proposal,
  { title, body }: { title: string; body: string },
): Promise<string> {
  const flags = [`--head=${branch}`, `--base=${onto}`, `--title=${title}`, "--body-file=-"];
  const output = await gh(landing, ["pr", "create", ...flags], { repo: url, input: body });
  return ADDRESS.exec(output)?.[0] ?? output.trim();
}

/** `gh pr edit` also reads the repository's projects, which needs rights that a text does not. */
export async function updatePullRequest(landing: Landing, { url }: PullRequest, body: string): Promise<void> {
  const [, host, repo, number] = ADDRESS.exec(url) ?? [];
  const args = ["api", `--hostname=${host}`, "--method=PATCH", `repos/${repo}/pulls/${number}`, "--input=-"];
  await gh(landing, args, { input: JSON.stringify({ body }) });
}

async function gh(
  { ref, repository, request }: Landing,
  args: readonly string[],
  { repo, input }: { repo?: string; input?: string },
): Promise<string> {
  const { GH_FORCE_TTY: _tty, ...env } = withoutRepositoryVariables(ref.env);
  const { exitCode, missing, stdout, stderr } = await captureProcess({
    command: ["gh", ...args],
    cwd: repository.top,
    env: { GH_REPO: repo, ...env, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" },
    input,
    timeoutSeconds: TIMEOUT_SECONDS,
    signal: request.signal,
  });
  if (exitCode === 0) return stdout;
  throw new Refusal({
    code: "gh_failed",
    message: missing
      ? "A pull request needs GitHub's gh, which is not installed."
      : `gh ${args[0]} failed: ${redactSecrets(stderr.trim(), ref.env) || `exit ${exitCode}`}`,
    next: `${missing ? "Install it" : "Check gh auth status"}, then: dwp land --pr`,
  });
}
