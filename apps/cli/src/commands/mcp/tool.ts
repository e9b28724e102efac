import * as z from "zod/mini";
import {
  type Command,
  type CommandGroup,
  isGroup,
  type OptionSpecs,
  type OptionValues,
  type Outcome,
  type Session,
} from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";

/** The flags of `dwp mcp`. A call may name another plan, but never another caller. */
export interface Defaults {
  readonly plan: string | undefined;
  readonly pane: string | undefined;
}

export interface Tool {
  readonly description: string;
  readonly input: z.ZodMiniObject;
  readonly isReadOnly?: true;
  /** A check is any command, so it may change or reach anything. */
  readonly runsChecks?: true;
  call(input: Defaults, session: Session): Promise<Outcome>;
}

interface ToolSpec<S extends z.core.$ZodShape> {
  readonly description: string;
  readonly input: S;
  readonly isReadOnly?: true;
  readonly runsChecks?: true;
  call(input: z.output<z.ZodMiniObject<S>> & Defaults, session: Session): Promise<Outcome>;
}

export const described = <T extends z.ZodMiniType>(schema: T, description: string): T =>
  schema.check(z.describe(description));

export const text = (description: string): z.ZodMiniString<string> => described(z.string(), description);

/** The input is closed, so no argument reaches a flag that the tool does not list, such as `force`. */
export function defineTool<S extends z.core.$ZodShape>(spec: ToolSpec<S>): Tool {
  const plan = z.optional(text("A plan's folder name or slug. Leave it out unless several are unfinished."));
  return { ...spec, input: z.strictObject({ ...spec.input, plan }) } as Tool;
}

/** Runs a command as the shell would, but from values: no text of the model's is ever parsed as a flag. */
export async function run(
  command: Command,
  flags: object,
  session: Session,
  args: readonly string[] = [],
): Promise<Outcome> {
  return (await command.run(flags as OptionValues<OptionSpecs>, session, args)) as Outcome;
}

export function verbOf(group: CommandGroup, name: string): Command {
  const verb = group.verbs[name];
  if (!verb || isGroup(verb)) throw new Error(`${name} is no verb of "${group.summary}"`);
  return verb;
}

/** For an argument that only some of a tool's actions take. */
export function needed<T>(value: T | undefined, name: string, action: string): T {
  if (value !== undefined) return value;
  throw usageError(`To ${action}, "${name}" is needed.`, "Call the tool again with it.");
}
