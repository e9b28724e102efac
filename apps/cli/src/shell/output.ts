import { asRefusal, inlineJson, prettyJson, printable, Refusal, type RefusalFields } from "@dwp/wire";
import { withPlanFlag } from "@dwp/wire/internal";
import { type Command, type CommandGroup, INTERRUPTED, type Outcome, type Session } from "./command.ts";

const INTERNAL_ERROR = 70;
const DEFAULT_EXIT_CODES = { usage: 2, error: 1, denied: 1 } as const;
const EXIT_CODES_OF_ANY_VERB: Readonly<Record<string, number>> = { collision: 2, interrupted: INTERRUPTED };

/** The standard opens these two messages with words of their own. */
const LABELS: Readonly<Record<string, string>> = { collision: "COLLISION", divergence: "DIVERGENCE" };

/** What was being run, as far as the command line could be read. */
interface Failed {
  readonly command: Command | undefined;
  readonly group: CommandGroup | undefined;
  /** The value of `--plan`. */
  readonly plan: unknown;
}

export function printOutcome(outcome: Outcome, format: Session["format"]): void {
  const { text, json, styled } = outcome;
  const lines = outcome.jsonLines?.map((record) => `${inlineJson(record)}\n`).join("");
  if (format === "json" || text === undefined) process.stdout.write(lines ?? prettyJson(json));
  else if (text !== "") process.stdout.write(`${styled ? text : printable(text)}\n`);
  if (format === "text" && outcome.next) process.stderr.write(`Next: ${printable(outcome.next)}\n`);
}

/** The one place where an error becomes words and an exit code. */
export function printFailure(
  error: unknown,
  format: Session["format"],
  { command, group, plan }: Failed,
): number {
  const refusal = asRefusal(error);
  const { code, message, kind, next: step } = refusal ?? asBug(error);
  const next = withPlanFlag(step, plan);
  if (format === "json") {
    process.stdout.write(prettyJson({ error: { code, message, next } }));
  } else {
    const onStdout = { denied: command?.refusesOnStdout, usage: group?.usageOnStdout, error: false }[kind];
    (onStdout ? process.stdout : process.stderr).write(
      printable(`${worded({ code, message, next, kind }, group?.errorLabel)}\n`),
    );
  }
  if (!refusal) return INTERNAL_ERROR;
  if (!command && group?.usageExitCode) return group.usageExitCode;
  return (
    command?.exitCodes?.[code] ??
    EXIT_CODES_OF_ANY_VERB[code] ??
    command?.exitCodes?.[kind] ??
    DEFAULT_EXIT_CODES[kind]
  );
}

export function failureText(error: unknown): string {
  return worded(asRefusal(error) ?? asBug(error));
}

function worded({ code, message, next, kind }: RefusalFields, errorLabel = "ERROR"): string {
  return `${LABELS[code] ?? (kind === "denied" ? "REFUSED" : errorLabel)}: ${message}\nNext: ${next}`;
}

function asBug(error: unknown): Refusal {
  return new Refusal({
    code: "internal_error",
    message: error instanceof Error ? (error.stack ?? error.message) : String(error),
    next: "This is a bug in dwp. Please report it with the text above.",
  });
}
