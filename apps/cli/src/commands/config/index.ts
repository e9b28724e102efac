import type { CommandGroup } from "../../shell/command.ts";
import { backfill } from "./backfill.ts";
import { install } from "./install.ts";
import { descriptors, enabled, keys, show } from "./read.ts";
import { benchmark, decisions, disable, enable, host } from "./write.ts";

export const command: CommandGroup = {
  summary: "Read and change the addon registry and the host's abilities",
  verbs: { show, enabled, keys, install, enable, disable, host, benchmark, decisions, backfill, descriptors },
};
