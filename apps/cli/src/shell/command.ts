import type { RefusalKind } from "@dwp/wire";

export interface OptionSpec {
  readonly help: string;
  /** The value's name in help, such as `DIR`. Without it the option is a switch. */
  readonly value?: string;
  readonly required?: true;
  readonly repeatable?: true;
  readonly choices?: readonly string[];
  readonly default?: string;
  /** The value must be a number of zero or more; with `integer`, a whole one. */
  readonly number?: "integer" | "decimal";
}

/** Keyed by the flag as typed, without its dashes: `"no-reuse"`. */
export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

type OneValue<S> = S extends { number: string }
  ? number
  : S extends { choices: readonly (infer C)[] }
    ? C
    : string;

type OptionValue<S> = S extends { repeatable: true }
  ? OneValue<S>[]
  : S extends { required: true } | { default: string }
    ? OneValue<S>
    : S extends { value: string }
      ? OneValue<S> | undefined
      : boolean;

export type OptionValues<O extends OptionSpecs> = { readonly [K in keyof O]: OptionValue<O[K]> };

/** What a command knows of the process that runs it. */
export interface Session {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly format: "text" | "json";
  /** Writes a line to stderr. */
  progress(line: string): void;
  /** Writes `WARNING: <message>` to stderr. */
  warn(message: string): void;
  /** From the first call on, Ctrl-C, SIGTERM and SIGHUP abort this signal instead of ending the process. */
  interruption(): AbortSignal;
}

export interface Outcome {
  /** What `--format json` prints. */
  readonly json: unknown;
  /** Where the standard prints JSON one record a line: printed so, in place of `json`. */
  readonly jsonLines?: readonly unknown[];
  /** Printed with control characters escaped. Left out, the JSON is printed in both formats. */
  readonly text?: string;
  /** The text holds colour, and the command has passed users' words through `printable` itself. */
  readonly styled?: boolean;
  /** A next step for stderr, where the standard allows nothing on stdout but its result. */
  readonly next?: string;
  readonly exitCode?: number;
}

export interface Command<O extends OptionSpecs = OptionSpecs> {
  readonly summary: string;
  /** Positional arguments in commander's notation, each with its help: `{ "<task>": "..." }`. */
  readonly args?: Readonly<Record<string, string>>;
  readonly options?: O;
  /** Exit codes by refusal code or kind. The defaults are usage 2, error 1 and denied 1. */
  readonly exitCodes?: Readonly<Partial<Record<RefusalKind | (string & {}), number>>>;
  /** The standard prints this verb's `REFUSED:` line on stdout. */
  readonly refusesOnStdout?: true;
  /** Returns nothing if the command wrote its own output, as a server or a live view does. */
  run(options: OptionValues<O>, session: Session, args: readonly string[]): Promise<Outcome | undefined>;
}

export interface CommandGroup {
  readonly summary: string;
  readonly verbs: Readonly<Record<string, Command | CommandGroup>>;
  /** Each verb ignores the flags of the others, as the standard's ledger does. */
  readonly sharesFlags?: true;
  /** For a command line that cannot be parsed. Default: 2. */
  readonly usageExitCode?: number;
  /** The standard prints this group's usage errors on stdout. */
  readonly usageOnStdout?: true;
  /** The word that opens an error. Default: `ERROR`. */
  readonly errorLabel?: string;
}

/** A top-level command, whose code loads when it is asked for. */
export interface CatalogEntry {
  readonly name: string;
  readonly group: string;
  /** `dwp --help` describes these commands, and only names the others. */
  readonly everyday?: boolean;
  load(): Promise<Command | CommandGroup>;
}

/** The exit code after Ctrl-C, as a shell gives it. */
export const INTERRUPTED = 130;

/** Infers the types that `run` receives from the options declared beside it. */
export function defineCommand<const O extends OptionSpecs = Record<never, never>>(
  command: Command<O>,
): Command {
  return command as Command;
}

export function isGroup(node: Command | CommandGroup): node is CommandGroup {
  return "verbs" in node;
}
