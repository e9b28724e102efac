/* An entry point of its own, so that a hook can list the CLIs without loading the rest of the pool. */
import type { AgentCli } from "../descriptor/agent-cli.ts";
import { acp } from "./acp.ts";
import { command } from "./command.ts";
import * as vendors from "./vendors.ts";

/** The agents that the `direct` transport starts itself, by kind. */
export const AGENT_CLIS: ReadonlyMap<string, AgentCli> = new Map<string, AgentCli>([
  ...Object.entries<AgentCli>(vendors).sort(([a], [b]) => (a < b ? -1 : 1)),
  ["acp", acp],
  ["command", command],
]);

/** A kind that only agentkit or Herdr knows is treated like any other program. */
export function agentCliOf(kind: string): AgentCli {
  return AGENT_CLIS.get(kind) ?? command;
}
