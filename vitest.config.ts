import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const conditions = ["dwp-source", "node"];

/** A suite is a file-name ending. Those beside `main` take long, or need programs that take long to install. */
const suite = (name: string, ending: string, options: object = {}) => ({
  extends: true as const,
  test: { name, include: [`{packages,apps}/*/test/**/*${ending}`], ...options },
});

export default defineConfig({
  resolve: {
    conditions,
    alias: { "#kit": fileURLToPath(new URL("test-fixtures/kit", import.meta.url)) },
  },
  ssr: { resolve: { conditions } },
  test: {
    globalSetup: "test-fixtures/kit/run-folder.ts",
    setupFiles: "test-fixtures/kit/setup.ts",
    // Generous on purpose: tests wait on conditions, and must pass on two busy cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    projects: [
      suite("main", ".test.ts", {
        exclude: ["**/*.{agents,cluster,e2e,faults,packaging,toolchains}.test.ts"],
        // Loading every package again for each file would take a third of the time.
        isolate: false,
      }),
      suite("e2e", ".e2e.test.ts"),
      suite("agents", ".agents.test.ts"),
      suite("cluster", ".cluster.test.ts"),
      suite("faults", ".faults.test.ts"),
      suite("toolchains", ".toolchains.test.ts", { testTimeout: 600_000 }),
      suite("packaging", ".packaging.test.ts", {
        globalSetup: "test-fixtures/kit/release.ts",
        testTimeout: 600_000,
      }),
    ],
  },
});
