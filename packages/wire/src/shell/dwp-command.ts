/* dwp's own command lines, as an agent types them and as a next step quotes them. */
import { shellWord } from "./words.ts";

/** The commands that take `--plan`; `GROUP *` is each verb of a group. A test holds this to the CLI's own catalog. */
const TAKES_PLAN = [
  "adopt",
  "answer",
  "approve",
  "capacity",
  "config enabled",
  "config show",
  "context *",
  "decide",
  "delegate *",
  "done",
  "escalate",
  "handoff *",
  "land",
  "lead *",
  "ledger delegate *",
  "ledger *",
  "mcp",
  "message *",
  "next",
  "outcomes *",
  "plan",
  "plans clean",
  "plans close",
  "plans pull",
  "plans push",
  "pool *",
  "redo",
  "report",
  "resources *",
  "run",
  "scheduler *",
  "show",
  "start",
  "status",
  "stop",
  "tell",
  "ui",
  "verify",
  "views render",
  "worker",
];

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
  return typeof plan === "string" ? withFlag(step, TAKES_PLAN, "--plan", plan) : step;
}

/** A lead that named itself with `--pane` has to do so for its next step too. */
export function withPaneFlag(step: string, pane: string | undefined): string {
  return pane === undefined ? step : withFlag(step, ["start", "done"], "--pane", pane);
}

/** Reads only the command lines in a text, each up to the next one, and never the words around them. */
function withFlag(text: string, commands: readonly string[], flag: string, value: string): string {
  const name = new RegExp(`^dwp (?:${commands.join("|").replaceAll("*", "[a-z]+")})\\b`);
  return text
    .split(/(?=\bdwp [a-z])/)
    .map((line) =>
      line.includes(flag) ? line : line.replace(name, (found) => `${found} ${flag} ${shellWord(value)}`),
    )
    .join("");
}
