import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    /** A folder that all test files of one run share. */
    runFolder: string;
  }
}

/** The global setup. Every suite inherits what the root provides. */
export default function provideRunFolder(project: TestProject): (() => void) | undefined {
  if (!project.isRootProject()) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "dwp-test-run-"));
  project.provide("runFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
