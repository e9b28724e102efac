import { join } from "node:path";
import { homeOf } from "../../account/environment.ts";
import type { AgentCli } from "../../descriptor/agent-cli.ts";
import { flagFor } from "../../descriptor/launch.ts";
import { acp } from "../acp.ts";
import { transcript } from "./transcript.ts";

export const copilot: AgentCli = {
  launch: {
    ...acp.launch,
    program: "copilot",
    start: ({ model }) => ({ flags: ["--acp", ...flagFor("--model", model)] }),
  },
  output: { ...acp.output, lacksCost: true },
  transcript,
  login: {
    folder: { variable: "COPILOT_HOME", usual: ".copilot" },
    // Its login is in the system's keychain.
    file: null,
    keys: ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"],
    advice: "run copilot login",
    isExclusive: false,
    shellMarker: null,
    isInAgentkit: false,
  },
  needs: {
    hosts: ["*.githubcopilot.com", "api.github.com"],
    folders(login, env): string[] {
      const caches = process.platform === "darwin" ? "Library/Caches" : ".cache";
      return [login, join(env.XDG_CACHE_HOME || join(homeOf(env), caches), "copilot")];
    },
  },
  storedQuota: null,
  setup: null,
};
