/* A process can leave its group and outlive its parent, but it still inherits the environment. A tag there finds it. */

/** The tags of every run that a process belongs to, outermost first. */
const TAGS = "DWP_PROCESS_TAGS";

/** Unique, and no secret. Loading `node:crypto` for it would slow every command down. */
export function newTag(): string {
  const parts = [process.pid, Date.now(), Math.floor(Math.random() * 2 ** 52)];
  return `dwp-${parts.map((part) => part.toString(36)).join("-")}.`;
}

/** Our own tags are kept even if `env` lacks them: whoever started us must find what we start. */
export function withTag(env: NodeJS.ProcessEnv, tag: string): NodeJS.ProcessEnv {
  const tags = [process.env[TAGS], env[TAGS], tag].flatMap((list) => (list ? list.split(",") : []));
  return { ...env, [TAGS]: [...new Set(tags)].join(",") };
}

export function withoutTags({ [TAGS]: _tags, ...env }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env;
}

/** A tag may come from a file, and a short or empty text would be found in strangers' environments. */
export function isTag(text: string | undefined): text is string {
  return /^dwp-\w+-\w+-\w+\.$/.test(text ?? "");
}
