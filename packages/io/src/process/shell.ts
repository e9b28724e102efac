import { shellWord } from "@dwp/wire/shell";

export type Shell = "bash" | "sh";

/** Without --norc, Debian's bash reads ~/.bashrc when it is reached through ssh. */
const BASH_IF_INSTALLED =
  'command -v bash >/dev/null && exec env -u BASH_ENV -u SHELLOPTS bash --norc -c "$0"; exec /bin/sh -c "$0"';

/** The program and arguments that run a plan's command. The user's own shell settings play no part. */
export function inShell(command: string, { shell, folder }: { shell?: Shell; folder?: string }): string[] {
  // The shell enters the folder, so that one which the work has yet to make fails the command in the usual way.
  const script = folder ? `cd ${shellWord(folder.replace(/^(?!\/)/, "./"))} || exit 1; ${command}` : command;
  return shell === "bash" ? ["/bin/sh", "-c", BASH_IF_INSTALLED, script] : ["/bin/sh", "-c", script];
}
