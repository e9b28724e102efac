import { promises as fs } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The environment of a check: result caches are off, and runners say enough to tell an empty run. */
export async function checkEnvironment(
  parent: NodeJS.ProcessEnv,
  variables: Readonly<Record<string, string>> = {},
): Promise<NodeJS.ProcessEnv> {
  const own = Object.entries(variables).map(([name, value]) => [name, expanded(value, parent)]);
  const env: NodeJS.ProcessEnv = { ...parent, ...Object.fromEntries(own) };
  // Under NODE_TEST_CONTEXT, which node:test gives its children, `node --test` runs nothing and exits 0.
  // TURBO_CACHE cannot be combined with TURBO_FORCE.
  const { NODE_TEST_CONTEXT: _context, TURBO_CACHE: _cache, ...inherited } = env;
  return {
    ...inherited,
    TURBO_FORCE: "true",
    NX_SKIP_NX_CACHE: "true",
    // Only `go test` knows these two. Without the second it prints `ok` when every test was skipped.
    GOFLAGS: `${env.GOFLAGS || (await savedGoFlags(env))} -count=1 -test.v=true`.trim(),
  };
}

/** `$NAME` and `${NAME}` are variables, and `$$` is a dollar sign. */
function expanded(value: string, env: NodeJS.ProcessEnv): string {
  return value.replace(
    /\$(?:\$|([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/g,
    (_match, bare?: string, braced?: string) => {
      const name = bare ?? braced;
      return name === undefined ? "$" : (env[name] ?? "");
    },
  );
}

/** What `go env -w GOFLAGS=...` stored. Our variable would otherwise hide it, build tags and all. */
async function savedGoFlags(env: NodeJS.ProcessEnv): Promise<string> {
  const home = env.HOME ?? homedir();
  const config =
    process.platform === "darwin"
      ? join(home, "Library/Application Support")
      : env.XDG_CONFIG_HOME || join(home, ".config");
  const saved = await fs.readFile(env.GOENV || join(config, "go/env"), "utf8").catch(() => "");
  return /^GOFLAGS=(.*)$/m.exec(saved)?.[1] ?? "";
}
