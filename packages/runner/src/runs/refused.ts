import type { RunOutcome } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { commandsNeededBy, commandsOfPlan } from "@dwp/pool/internal";
import { cut, printable, someOf } from "@dwp/wire";

/** What an agent's CLI did not let it do, with the line of the plan file that would allow it. */
export function refusedNotice(
  { contract }: Pick<Plan, "contract">,
  { refused = [] }: RunOutcome,
): string | undefined {
  if (refused.length === 0) return undefined;
  const allowed = commandsOfPlan(contract);
  const lines = refused.flatMap(({ is_command, subject }) => (is_command ? subject : []));
  const missing = commandsNeededBy(lines).filter(
    (command) => !command.includes("=") && !allowed.includes(command),
  );
  const settings = [
    missing.length > 0 && `commands: ${JSON.stringify(missing)}`,
    refused.some(({ tool }) => /fetch|web_?search/i.test(tool)) && "grant: [network_access]",
  ].filter(Boolean);
  const calls = refused.map(
    ({ is_command, tool, subject }) =>
      `\`${cut((is_command ? subject : `${tool} ${subject}`).replaceAll(/\s+/g, " "), 100)}\``,
  );
  const remedy =
    settings.length > 0
      ? `To allow that, add to the plan file and approve it: ${settings.join(" and ")}`
      : "No setting allows that: it leaves the workspace, or its CLI refuses that form";
  return printable(`was refused ${someOf(calls)}. ${remedy}`);
}
