/* An agent's log. It is screened as it is written, since only here is it known which values the account was given. */
import { openCappedLog } from "@dwp/io/process";
import type { Screen } from "@dwp/pool/internal";

export interface AgentLog {
  write(chunk: Uint8Array, stream: "stdout" | "stderr"): void;
  close(): void;
}

/** Output with no line break must not fill the memory. */
const MOST_HELD = 1024 * 1024;
const UNFINISHED_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----(?!.*-----END [A-Z ]*PRIVATE KEY-----)/s;

export function openAgentLog(path: string, screen: Screen): AgentLog {
  const log = openCappedLog(path);
  const emit = (text: string): void => log.write(screen(text));
  const streams = { stdout: inWholeLines(emit), stderr: inWholeLines(emit) };
  return {
    write: (chunk, stream) => streams[stream].write(chunk),
    close(): void {
      for (const stream of Object.values(streams)) stream.end();
      log.close();
    },
  };
}

/** Holds back a line, or a private key, until its end: half of a secret would not be recognised. */
function inWholeLines(emit: (text: string) => void): { write(chunk: Uint8Array): void; end(): void } {
  const decoder = new TextDecoder();
  let held = "";
  return {
    write(chunk): void {
      held += decoder.decode(chunk, { stream: true });
      const isFull = held.length > MOST_HELD;
      const whole = held.slice(0, held.lastIndexOf("\n") + 1 || (isFull ? undefined : 0));
      if (whole === "" || (!isFull && UNFINISHED_KEY.test(whole))) return;
      emit(whole);
      held = held.slice(whole.length);
    },
    end: () => emit(held + decoder.decode()),
  };
}
