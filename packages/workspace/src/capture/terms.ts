/** What may be taken from an agent. Paths are from the plan's root. */
export interface CaptureTerms {
  readonly message: string;
  /** Whether the task may change this path. */
  inScope(path: string): boolean;
  /** Whether a path that is not in scope comes along, as a lockfile may. `kept` are the base's files that remain. */
  follows?(path: string, work: { changed: readonly string[]; kept: readonly string[] }): boolean;
  /** A new file of this kind is set aside, even inside the scope. */
  isScratch?(path: string): boolean;
  /** A new file of this kind is neither work nor a fault. */
  isOutput(path: string): boolean;
  /** Whether a file counts even as `setup` left it. */
  readonly takesLeftover?: (path: string) => boolean;
  /** The values of its secret-named variables may be in no file. */
  readonly env: NodeJS.ProcessEnv;
  /** Newer commits that the agent may have merged, and that are not its work. */
  readonly onto?: string;
}
