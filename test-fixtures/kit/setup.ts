import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect } from "vitest";
import { bundleCli } from "./bundle-cli.ts";

// A library's tests pay for the bundle only when they start it.
if (expect.getState().testPath?.includes("/apps/cli/test/")) bundleCli();

fc.configureGlobal({ seed: 790, numRuns: 100 });

// No test may see, or change, the settings of whoever runs it.
for (const name of Object.keys(process.env)) {
  if (
    /^(DWP_|HERDR_|AGENTKIT_|GIT_|XDG_)|^(NODE_EXTRA_CA_CERTS|FORCE_COLOR|DISPLAY|WAYLAND_DISPLAY)$/.test(
      name,
    )
  )
    delete process.env[name];
}
process.env.TESTER_HOME ??= process.env.HOME;
const home = mkdtempSync(join(tmpdir(), "dwp-home-"));
Object.assign(process.env, {
  HOME: home,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});
afterAll(() => rmSync(home, { recursive: true, force: true }));
