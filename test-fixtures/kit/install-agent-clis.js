import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Outside the checkout: together they take over a gigabyte. */
export const AGENT_CLIS_DIR =
  process.env.AGENT_CLIS_DIR ?? join(process.env.TESTER_HOME ?? homedir(), ".cache/dwp-agent-clis");

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@anthropic-ai/sandbox-runtime": "0.0.84",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
  "opencode-ai": "1.19.5",
};

if (process.argv[1] === import.meta.filename) installAgentClis();

function installAgentClis() {
  const stamp = join(AGENT_CLIS_DIR, "installed.json");
  // These two put their native program in place from an install script.
  const allowScripts = { "@anthropic-ai/claude-code": true, "opencode-ai": true };
  const manifest = JSON.stringify({ private: true, dependencies: PINNED, allowScripts });
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === manifest) return;
  console.warn(`Installing the agent CLIs in ${AGENT_CLIS_DIR}`);
  mkdirSync(AGENT_CLIS_DIR, { recursive: true });
  writeFileSync(join(AGENT_CLIS_DIR, "package.json"), manifest);
  execFileSync("npm", ["install", "--no-audit", "--no-fund"], { cwd: AGENT_CLIS_DIR, stdio: "inherit" });
  writeFileSync(stamp, manifest);
}
