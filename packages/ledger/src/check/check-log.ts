import { createReadStream, rmSync } from "node:fs";
import { openCappedLog } from "@dwp/io/process";

export interface CheckLog {
  stdout(chunk: Uint8Array): void;
  stderr(chunk: Uint8Array): void;
  finish(verdict: { exitCode: number; reason?: string }): Promise<void>;
  close(): void;
}

/** The standard's log has all of stdout before any of stderr, so stderr waits in a file beside it. */
export function openCheckLog(path: string, heading: string): CheckLog {
  const spoolPath = `${path}.stderr`;
  const log = openCappedLog(path);
  const spool = openCappedLog(spoolPath);
  log.write(`${heading}\n\n--- stdout ---\n`);
  return {
    stdout: log.write,
    stderr: spool.write,
    async finish({ exitCode, reason }): Promise<void> {
      spool.close();
      log.write("\n--- stderr ---\n");
      for await (const chunk of createReadStream(spoolPath)) log.write(chunk);
      log.write(`${reason === undefined ? "" : `\ndwp: ${reason}`}\n--- exit ${exitCode} ---\n`);
    },
    close(): void {
      rmSync(spoolPath, { force: true });
      spool.close();
      log.close();
    },
  };
}
