import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";

const ENTRY_POINTS = ["index", "entries/git", "entries/process", "internal"];

let bundle: string | undefined;

/** Runs a script in a process of its own, with this package as `io`. `prelude` is shell, such as a `ulimit`. */
export function child(script: string, cwd: string, prelude = ":") {
  bundle ??= buildSync({
    stdin: {
      contents: ENTRY_POINTS.map((file) => `export * from "../src/${file}.ts";`).join("\n"),
      resolveDir: import.meta.dirname,
    },
    bundle: true,
    platform: "node",
    conditions: ["dwp-source"],
    write: false,
  }).outputFiles[0]?.text;
  const file = join(scratchDir(), "script.cjs");
  writeFileSync(file, `${bundle}\n(async (io, fs) => {${script}})(module.exports, require("node:fs"));`);
  const running = execa("sh", ["-c", `${prelude}; exec "$0" "$1"`, process.execPath, file], {
    cwd,
    reject: false,
  });
  onTestFinished(() => void running.kill("SIGKILL"));
  return running;
}
