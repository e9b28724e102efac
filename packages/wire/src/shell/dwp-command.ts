/* dwp's own command lines, as an agent types them and as a next step quotes them. */
import { shellWord } from "./words.ts";

/** The commands that take `--plan`. A test of the CLI checks that each one does. */
const PLAN_COMMAND =
  /\bdwp (start|done|next|status|verify|approve|adopt|answer|escalate|decide|run|report|(ledger delegate|ledger|outcomes|resources|delegate|handoff|context|scheduler|lead|message|pool) [a-z]+)\b/g;

/** Splits off the command's name. `dwp help X` is `dwp X --help`. */
export function splitCommand(argv: readonly string[]): { name: string | undefined; rest: readonly string[] } {
  const at = argv.findIndex(
    (word, index) => !word.startsWith("-") && !["--format", "--plan"].includes(argv[index - 1] ?? ""),
  );
  if (at === -1) return { name: undefined, rest: argv };
  const rest = argv.toSpliced(at, 1);
  return argv[at] === "help" ? splitCommand([...rest, "--help"]) : { name: argv[at], rest };
}

/** A next step is written for the default plan. Where another plan is meant, this adds `--plan` to each of its commands. */
export function withPlanFlag(step: string, plan: unknown): string {
  if (typeof plan !== "string" || step.includes("--plan")) return step;
  return step.replace(PLAN_COMMAND, (command) => `${command} --plan ${shellWord(plan)}`);
}

/** A lead that named itself with `--pane` has to do so for its next step too. */
export function withPaneFlag(step: string, pane: string | undefined): string {
  return pane === undefined
    ? step
    : step.replace(/\bdwp (start|done)\b/g, (command) => `${command} --pane ${shellWord(pane)}`);
}
