import { catchInterruption } from "@dwp/io/process";
import { printable } from "@dwp/wire";
import type { Session } from "./command.ts";

export function createSession(format: Session["format"]): Session {
  const progress = (line: string): void => {
    process.stderr.write(`${printable(line)}\n`);
  };
  return {
    cwd: process.cwd(),
    env: process.env,
    format,
    progress,
    warn: (message) => progress(`WARNING: ${message}`),
    interruption: catchInterruption,
  };
}
