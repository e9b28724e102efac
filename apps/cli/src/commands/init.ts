import { relative, resolve } from "node:path";
import { AGENT_NAMES } from "@dwp/agents";
import { removeSetup, type SetupResult, setUpRepository } from "@dwp/agents/setup";
import { ADDON_KEYS } from "@dwp/config";
import { findRepositoryRoot } from "@dwp/io";
import { defineCommand, type Outcome, type Session } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { installationOf } from "./shared/self.ts";
import { columns } from "./shared/style.ts";

export const command = defineCommand({
  summary: "Set up this repository, and the agents that work in it",
  options: {
    agent: {
      value: "AGENT",
      choices: AGENT_NAMES,
      repeatable: true,
      help: "add its hooks, MCP server, skill and deny rules",
    },
    enable: { value: "ADDON", choices: ADDON_KEYS, repeatable: true, help: "enable an addon" },
    remove: { help: "take out what init added: for the agents named, or all of it" },
  },
  async run({ agent, enable, remove }, session) {
    const agents = [...new Set(agent)];
    if (!remove)
      return outcomeOf(
        await setUpRepository({ agents, addons: enable, warn: session.warn }, installationOf(session)),
        session,
      );
    if (enable.length === 0)
      return outcomeOf(removeSetup(agents.length > 0 ? agents : AGENT_NAMES, session), session);
    throw usageError("--enable cannot go with --remove.", "dwp init --help");
  },
});

function outcomeOf(result: SetupResult, { cwd }: Session): Outcome {
  const shown = (path: string): string => relative(cwd, resolve(findRepositoryRoot(cwd), path));
  const table = columns(result.files.map(({ path, change, holds }) => [change, shown(path), holds]));
  return {
    json: result,
    text: [table || "There was nothing to take out.", ...result.notes, `Next: ${result.next}`].join("\n"),
  };
}
