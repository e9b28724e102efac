import type { AgentSetup } from "@dwp/pool/internal";
import { AGENT_CLIS } from "@dwp/pool/internal/agent-clis";
import { Refusal } from "@dwp/wire";

/** The agent CLIs that `dwp init` sets up and `dwp hook` serves. */
export const AGENT_NAMES: readonly string[] = [...AGENT_CLIS].flatMap(([name, { setup }]) =>
  setup ? [name] : [],
);

export function setupOf(agent: string): AgentSetup {
  const setup = AGENT_CLIS.get(agent)?.setup;
  if (setup) return setup;
  throw new Refusal({
    kind: "usage",
    code: "usage",
    message: `dwp cannot set up ${agent}.`,
    next: `Name one of ${AGENT_NAMES.join(", ")}.`,
  });
}
