import { type Contract, indexContract, isRunnable, policyOf } from "@dwp/contract";
import { checkAsTyped, perContract } from "@dwp/contract/internal";
import { commandsNeededBy } from "./commands.ts";

/** What a plan's writers may run besides everyday commands: its `commands`, all that its checks, `setup` and `suite` run, and dwp. */
export const commandsOfPlan: (contract: Contract) => string[] = perContract(commandsIn);

function commandsIn(contract: Contract): string[] {
  const { setup = [], suite = [], invariants = {} } = policyOf(contract);
  const { criteria } = indexContract(contract);
  const checks = contract.tasks
    .flatMap(({ gate_intent }) => gate_intent)
    .flatMap(({ criterion, check }) =>
      isRunnable(criteria.get(criterion)) ? checkAsTyped(policyOf(contract), criterion, check) : [],
    );
  const lines = [
    ...checks,
    ...Object.values(invariants).flatMap(({ check }) => check ?? []),
    ...setup,
    ...suite,
  ];
  // The class of a check that begins by setting a variable is that setting.
  const classes = contract.scope.allowed_command_classes.filter((name) => !/^\w+=|^[({]/.test(name));
  return [...new Set([...classes, ...commandsNeededBy(lines), "dwp"])];
}
