/* What hooks remember of an agent's session. It is derived data: losing it costs one reminder at most. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { digestOf, prettyJson } from "@dwp/wire";
import * as z from "zod/mini";

const SCHEMA = "dwp/session-note/v1";

interface Notes {
  /** A digest of the task's files when the agent was last held back. */
  readonly held: string;
  /** The percentage of its context window in use. */
  readonly context: number;
}

const VALUES: { readonly [K in keyof Notes]: z.ZodMiniType<Notes[K]> } = {
  held: z.string(),
  context: z.number(),
};
const noteFile = z.object({ schema: z.literal(SCHEMA), value: z.unknown() });

/** How much of its context window the calling agent has used, in percent, if its status-line hook has said. */
export function recordedContextUse(planDir: string, env: NodeJS.ProcessEnv): number | undefined {
  // Claude Code, the only CLI with a status line, gives its shells the session's id.
  return env.CLAUDE_CODE_SESSION_ID ? readNote(planDir, env.CLAUDE_CODE_SESSION_ID, "context") : undefined;
}

export function readNote<K extends keyof Notes>(
  planDir: string,
  sessionId: string,
  key: K,
): Notes[K] | undefined {
  try {
    const { value } = z.parse(noteFile, JSON.parse(readFileSync(pathOf(planDir, sessionId, key), "utf8")));
    return z.parse(VALUES[key], value);
  } catch {
    return undefined;
  }
}

export function writeNote<K extends keyof Notes>(
  planDir: string,
  sessionId: string,
  key: K,
  value: Notes[K],
): void {
  if (readNote(planDir, sessionId, key) === value) return;
  writeAtomic(pathOf(planDir, sessionId, key), prettyJson({ schema: SCHEMA, value }));
}

// Each note has its own file, so that two hooks at once need no lock.
function pathOf(planDir: string, sessionId: string, key: keyof Notes): string {
  return join(planDir, ".cache/sessions", `${digestOf(sessionId).slice(0, 16)}.${key}.json`);
}
