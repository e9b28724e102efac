/* Where a plan's folder keeps the store of one machine. */
import { join } from "node:path";

export const leadDir = (planDir: string): string => join(planDir, ".lead");
export const holdsDir = (planDir: string): string => join(leadDir(planDir), "holds");
export const messagesDir = (planDir: string): string => join(leadDir(planDir), "messages");
/** Stands in for a store on the network, for one agent. */
export const laneDir = (planDir: string, pane: string): string =>
  join(leadDir(planDir), "lanes", encodeURIComponent(pane));
