import { createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ProcessOptions, type ProcessResult, runProcess } from "@dwp/io/process";

/** Node's pipes are sockets. Codex's sandbox forbids asking what a socket is, and so Node programs print nothing to one. */
export const losesPipedOutput = (env: NodeJS.ProcessEnv): boolean =>
  env.CODEX_SANDBOX_NETWORK_DISABLED === "1";

export const IN_CODEX_SANDBOX =
  "It ran in Codex's sandbox, which has no network and loses what one Node program prints to another. If that is the cause, call the dwp MCP tool `done`, which runs outside it.";

/** `runProcess`, with the output kept in files and given out once the process has ended. */
export async function runThroughFiles(
  options: ProcessOptions & { readonly command: readonly string[] },
): Promise<ProcessResult> {
  const dir = mkdtempSync(join(tmpdir(), "dwp-output-"));
  try {
    const command = ["/bin/sh", "-c", 'exec "$@" >"$0/stdout" 2>"$0/stderr"', dir, ...options.command];
    const sandbox = options.sandbox && { ...options.sandbox, writable: [...options.sandbox.writable, dir] };
    const result = await runProcess({ ...options, command, sandbox });
    for (const [name, onChunk] of [
      ["stdout", options.onStdout],
      ["stderr", options.onStderr],
    ] as const)
      for await (const chunk of createReadStream(join(dir, name), { flags: "a+" })) onChunk?.(chunk);
    return result;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
