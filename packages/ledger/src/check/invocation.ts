import { basename } from "node:path";

/** What one simple command runs, once its launchers are seen through. */
export interface Invocation {
  /** As it was written. Empty if there is none. */
  readonly program: string;
  readonly args: readonly string[];
  /** A package manager stands before it, so `program` may name a script of `package.json`. */
  readonly isPackageScript: boolean;
  /** The command that `sh -c` is given. */
  readonly inlineShell?: string;
}

export const SHELL = /^(ba|da|z)?sh$/;

/** What may stand before a program's name: shell keywords, variables, launchers and their flags. */
const LEAD_IN =
  /^([!{]|if|then|do|\w+=.*|-.*|\d+[smh]?|env|time|timeout|xargs|exec|run|npx|npm|pnpm|yarn|bunx?|uvx?|poetry|python[\d.]*)$/s;

export function invocationOf(words: readonly string[]): Invocation {
  const found = words.findIndex((word) => !LEAD_IN.test(word));
  const start = found < 0 ? words.length : found;
  const [program = "", ...args] = words.slice(start);
  const isInline = SHELL.test(basename(program)) && /^-\w*c$/.test(args[0] ?? "");
  return {
    program,
    args,
    isPackageScript: words.slice(0, start).some((word) => /^(p?npm|yarn|bun)$/.test(word)),
    inlineShell: isInline ? (args[1] ?? "") : undefined,
  };
}
