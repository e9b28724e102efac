import type { CommandGroup } from "../../shell/command.ts";
import { integrate } from "./integrate.ts";
import { list } from "./list.ts";
import { run, supervise } from "./run.ts";
import { cancel, wait } from "./wait.ts";

export const command: CommandGroup = {
  summary: "Hand one task to an agent in a workspace, and merge its work",
  verbs: { run, list, wait, cancel, integrate, supervise },
};
