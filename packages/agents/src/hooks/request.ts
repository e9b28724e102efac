/** What an agent CLI tells a hook. Each version adds fields, so none is relied on. */
export type HookInput = Readonly<Record<string, unknown>>;

/** Where a hook runs. */
export interface HookSession {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  warn(message: string): void;
}

export interface HookRequest extends HookSession {
  /** The agent CLI that is calling, such as `claude`. */
  readonly agent: string;
  readonly input: HookInput;
  /** For `status-line`: give the line of the person's own settings, if they have one. */
  readonly keepOwnStatusLine?: boolean | undefined;
}
