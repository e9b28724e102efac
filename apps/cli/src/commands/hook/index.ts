import { AGENT_NAMES, type HookName, runHook } from "@dwp/agents";
import {
  type Command,
  type CommandGroup,
  defineCommand,
  type OptionSpecs,
  type Session,
} from "../../shell/command.ts";
import { readInput } from "./input.ts";

const DEADLINE_MS = 10_000;

const AGENT_OPTION = {
  agent: { value: "AGENT", choices: AGENT_NAMES, default: "claude", help: "the agent CLI that is calling" },
} as const;

export const command: CommandGroup = {
  summary: "What an agent CLI calls as it works; dwp init sets these up",
  // To an agent, exit code 2 means "do not stop".
  usageExitCode: 1,
  verbs: {
    start: hook("start", "Give a new or compacted session its context manifest"),
    stop: hook("stop", "Hold the agent back once while its task is unproven"),
    failure: hook("failure", "After a rate limit, rest the account and leave a packet"),
    guard: hook("guard", "Deny a shell command that runs one of the person's verbs"),
    permit: hook("permit", "Allow what the plan grants, for an agent that dwp started"),
    "status-line": hook("status-line", "Record capacity and context use, and print a status line", {
      "keep-own": { help: "print the status line of your user settings instead, if they have one" },
    }),
  },
};

/** Whatever happens, a hook ends soon and exits 0. */
function hook(name: HookName, summary: string, options: OptionSpecs = {}): Command {
  return defineCommand({
    summary,
    options: { ...options, ...AGENT_OPTION },
    async run(flags, session) {
      setTimeout(() => giveUp(session), DEADLINE_MS).unref();
      const input = await readInput().catch(() => undefined);
      const output =
        input &&
        (await runHook(name, {
          ...session,
          agent: flags.agent,
          input,
          keepOwnStatusLine: "keep-own" in flags && flags["keep-own"] === true,
        }));
      if (output) process.stdout.write(`${output}\n`);
      return undefined;
    },
  });
}

function giveUp({ warn }: Session): never {
  warn(`dwp hook: gave up after ${DEADLINE_MS / 1000} s.`);
  process.exit(0);
}
