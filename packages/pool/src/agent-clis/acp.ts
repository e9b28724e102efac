import type { AgentCli } from "../descriptor/agent-cli.ts";
import { command } from "./command.ts";

/** Any program that speaks the Agent Client Protocol. Its output is a dialogue, which `acp/` holds and reads. */
export const acp: AgentCli = {
  ...command,
  launch: { program: "", protocol: "acp", capFlag: null, start: () => ({ flags: [] }) },
  output: { read: () => undefined, chatter: /"sessionUpdate": ?"agent_(message|thought)_chunk"/ },
  login: { ...command.login, advice: "log in with the agent's own program" },
};
