import { onTestFinished } from "vitest";
import { isProcessAlive, processStartMark } from "../../packages/io/src/entries/process.ts";
import { type Sandbox, until } from "./sandbox.ts";

/** Shell that leaves an orphan in a session of its own, deaf to SIGTERM, and goes on once its pid is in `file`. */
export function daemon(file: string): string {
  const body = `trap "" TERM; echo $$ > "$0"; exec sleep 300`;
  const start = `perl -MPOSIX -e 'exit if fork; setsid; exec @ARGV' sh -c '${body}' "${file}" >/dev/null 2>&1`;
  return `${start}; until [ -s "${file}" ]; do sleep 0.01; done`;
}

/** Waits for a pid in a file. Should the process outlive the test, it is ended. */
export async function pidIn(box: Sandbox, file: string): Promise<number> {
  const pid = await until(() => Number(box.read(file)));
  const mark = processStartMark(pid);
  onTestFinished(() => {
    if (mark && isProcessAlive(pid, mark)) process.kill(pid, "SIGKILL");
  });
  return pid;
}

export const gone = (pid: number): Promise<boolean> => until(() => !isProcessAlive(pid));
