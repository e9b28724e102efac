import type { HookInput } from "@dwp/agents";

const PATIENCE_MS = 2000;
const MAX_LENGTH = 16 * 1024 * 1024;

/** Reads stdin up to the end of one JSON object, since a caller may never close it. Anything else is no input. */
export function readInput(): Promise<HookInput | undefined> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve(undefined);
  // Events, since the stream's async iterator would cost each hook a millisecond.
  return new Promise((resolve) => {
    const finish = (input?: HookInput): void => {
      clearTimeout(patience);
      stdin.destroy();
      resolve(input);
    };
    const patience = setTimeout(finish, PATIENCE_MS);
    let text = "";
    stdin.on("data", (chunk: string) => {
      text += chunk;
      // Trimming drops a byte order mark too.
      const input = objectIn(text.trimStart());
      if (input || text.length > MAX_LENGTH) finish(input);
    });
    stdin
      .setEncoding("utf8")
      .on("end", finish)
      .on("error", () => finish());
  });
}

function objectIn(text: string): HookInput | undefined {
  try {
    return text.trimEnd().endsWith("}") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
