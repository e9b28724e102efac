import type { CommandGroup } from "../../shell/command.ts";
import { blockCommand, unblockCommand } from "./block.ts";
import { amendCommand, materializeCommand } from "./contract.ts";
import { delegateCommand } from "./delegate.ts";
import { exportCommand, proveCommand } from "./evidence.ts";
import { gateCommand, reuseCommand } from "./gate.ts";
import { appendCommand, inspectCommand, projectCommand, repairCommand, rollCommand } from "./journal.ts";
import { completeCommand, invariantsCommand, signoffCommand, startCommand } from "./task.ts";

export const command: CommandGroup = {
  summary: "Write and read a plan's records",
  sharesFlags: true,
  usageOnStdout: true,
  verbs: {
    materialize: materializeCommand,
    amend: amendCommand,
    start: startCommand,
    gate: gateCommand,
    reuse: reuseCommand,
    prove: proveCommand,
    signoff: signoffCommand,
    invariants: invariantsCommand,
    complete: completeCommand,
    block: blockCommand,
    unblock: unblockCommand,
    delegate: delegateCommand,
    append: appendCommand,
    inspect: inspectCommand,
    project: projectCommand,
    export: exportCommand,
    roll: rollCommand,
    repair: repairCommand,
  },
};
