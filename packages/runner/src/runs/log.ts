/* An agent's logs. They are screened as they are written, since only here is it known which values the account was given. */
import { ACTIVITY_SCHEMA, type ActivityEntry } from "@dwp/delegation/internal";
import { openCappedLog } from "@dwp/io/process";
import type { Activity } from "@dwp/pool";
import type { Screen } from "@dwp/pool/internal";
import { cut, instantOf } from "@dwp/wire";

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

const LONGEST_ENTRY = 8000;

export function openActivityLog(
  path: string,
  screen: Screen,
): { note(activity: Activity): void; close(): void } {
  const log = openCappedLog(path);
  const write = (entry: ActivityEntry): void => log.write(`${JSON.stringify(entry)}\n`);
  const clean = (text: string): string => cut(screen(text), LONGEST_ENTRY);
  const now = (): { at: string } => ({ at: instantOf(Date.now()) });
  const words = inWholeLines(
    (text) => text.trim() && write({ ...now(), kind: "text", text: clean(text).trimEnd() }),
  );
  log.write(`${JSON.stringify({ schema: ACTIVITY_SCHEMA })}\n`);
  return {
    note(activity): void {
      if (activity.kind === "text") words.write(Buffer.from(activity.text));
      else if (activity.kind === "tool") {
        const { kind, id, tool, subject } = activity;
        words.end();
        write({ ...now(), kind, id, tool, subject: clean(subject) });
      } else if (activity.kind === "usage") {
        const { kind, tokens, costUsd, contextPct } = activity;
        write({ ...now(), kind, tokens, cost_usd: costUsd, context_pct: contextPct });
      } else write({ ...now(), ...activity });
    },
    close(): void {
      words.end();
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
    end(): void {
      emit(held + decoder.decode());
      held = "";
    },
  };
}
