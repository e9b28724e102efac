/** A small repository, a plan for it, and the work of an agent that gets each task right. */
export interface Project {
  /** The programs without which it is skipped. */
  readonly needs: readonly string[];
  readonly files: Record<string, string>;
  /** What its developer has run in their checkout. */
  readonly prepare: string;
  /** YAML. The plan's `setup` and `suite` are those of the starter. */
  readonly tasks: string;
  /** By task: the files that the agent writes, and then what it runs. */
  readonly work: Record<string, { readonly files: Record<string, string>; readonly runs: string }>;
  /** What the result changes beyond the files that the agent writes. */
  readonly alsoChanged?: readonly string[];
}
