import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { AGENT_CLIS_DIR } from "./install-agent-clis.js";
import type { ModelServer } from "./model-server.ts";
import { Sandbox } from "./sandbox.ts";

export const REAL_CLIS = ["claude", "codex", "gemini", "opencode"] as const;
/** With Copilot, which dwp reaches through ACP. */
export const EVERY_CLI = [...REAL_CLIS, "copilot"] as const;
export type RealCli = (typeof EVERY_CLI)[number];

/** `subscription` makes Claude Code report its quota; `none` leaves every CLI logged out. */
export type Login = "key" | "subscription" | "none";

/**
 * An empty home and a whole environment in which the agent CLIs talk to the
 * scripted server and nothing else. Run them, or `dwp`, with `{ env, extendEnv: false }`.
 */
export function agentHome({ url }: ModelServer, login: Login = "key") {
  if (!existsSync(join(AGENT_CLIS_DIR, "installed.json")))
    throw new Error("The agent CLIs are not installed; run: pnpm test:agents");
  const home = new Sandbox(emptyHome()).write({
    ".codex/config.toml": codexConfig(url),
    ".gemini/settings.json": JSON.stringify(geminiSettings(login)),
    ".config/opencode/opencode.json": JSON.stringify(opencodeConfig(url)),
  });
  const inherited = Object.entries(process.env).filter(([name]) => name.startsWith("GIT_"));
  const env: Record<string, string> = {
    ...Object.fromEntries(inherited),
    ...QUIET,
    ...KEYS[login],
    HOME: home.root,
    PATH: [join(AGENT_CLIS_DIR, "node_modules/.bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(
      delimiter,
    ),
    TMPDIR: tmpdir(),
    ANTHROPIC_BASE_URL: url,
    GOOGLE_GEMINI_BASE_URL: url,
    ...copilotProvider(url, login),
    // The scripted server is no proxy, so a request for any other host ends there.
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1",
  };
  return { home, env };
}

const KEYS = {
  key: { ANTHROPIC_API_KEY: "dummy-key", OPENAI_API_KEY: "dummy-key", GEMINI_API_KEY: "dummy-key" },
  subscription: {
    CLAUDE_CODE_OAUTH_TOKEN: "dummy-key",
    OPENAI_API_KEY: "dummy-key",
    GEMINI_API_KEY: "dummy-key",
  },
  none: {},
};

const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_MAX_RETRIES: "0",
  COPILOT_AUTO_UPDATE: "false",
  // It would unpack itself into each new home, which takes seconds.
  COPILOT_PKG_CACHE_HOME: join(AGENT_CLIS_DIR, "copilot"),
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_TELEMETRY: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  npm_config_offline: "true",
};

/** Not in the temporary folder, where Codex refuses to set up its sandbox's helpers. */
function emptyHome() {
  mkdirSync(join(AGENT_CLIS_DIR, "homes"), { recursive: true });
  const dir = mkdtempSync(join(AGENT_CLIS_DIR, "homes/home-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

const codexConfig = (url: string) => `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, remote_plugin = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;

// Folder trust is off, as a person would set it: dwp itself never grants trust.
const geminiSettings = (login: Login) => ({
  model: { name: "gemini-2.5-pro" },
  security: {
    folderTrust: { enabled: false },
    auth: login === "none" ? {} : { selectedType: "gemini-api-key" },
  },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
});

const copilotProvider = (url: string, login: Login) =>
  login !== "none" && {
    COPILOT_OFFLINE: "true",
    COPILOT_MODEL: "claude-sonnet-4-5",
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_API_KEY: "dummy-key",
  };

const opencodeConfig = (url: string) => ({
  model: "anthropic/claude-sonnet-4-5",
  enabled_providers: ["anthropic"],
  provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
  autoupdate: false,
  share: "disabled",
});
