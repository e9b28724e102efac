import { existsSync } from "node:fs";
import { shellWord } from "@dwp/wire/shell";
import { execa, type Options } from "execa";
import { CLI, type Sandbox } from "#kit/sandbox.ts";

export const HAS_TERMINAL = process.platform === "linux" && existsSync("/usr/bin/script");

/** Runs the built CLI at a terminal, and gives each `[y/N` question the next reply. Both streams are in `stdout`. */
export function atTerminal(repo: Sandbox, args: string[], replies: string[], options: Options = {}) {
  const line = [process.execPath, CLI, ...args].map(shellWord).join(" ");
  const terminal = execa("/usr/bin/script", ["-qec", line, "/dev/null"], {
    cwd: repo.root,
    reject: false,
    ...options,
  });
  let [seen, answered] = ["", 0];
  terminal.stdout.on("data", (chunk) => {
    seen += chunk;
    for (; answered < seen.split("[y/N").length - 1; answered += 1)
      terminal.stdin.write(`${replies[answered] ?? "n"}\n`);
  });
  return terminal;
}
