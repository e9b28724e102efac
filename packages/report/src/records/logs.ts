import { stripVTControlCharacters } from "node:util";
import { isFile, readTail, redactSecrets, resolveInside } from "@dwp/io";
import type { Log } from "../model/report.ts";

const MAX_LINES = 40;
const MAX_CHARACTERS = 4000;
const MAX_CHARACTERS_IN_ALL = 1_000_000;
/** Far more than is shown, so that a secret which straddles the cut is still seen whole. */
const SCREENED_BYTES = 64 * 1024;

export type LogReader = (path: string | undefined) => Log | null;

/** Gives the ends of a plan's logs. The more logs there are, the shorter each one is. */
export function logReader(planDir: string, logCount: number, env: NodeJS.ProcessEnv): LogReader {
  const limit = Math.min(MAX_CHARACTERS, Math.ceil(MAX_CHARACTERS_IN_ALL / logCount));
  return (path) => {
    if (path === undefined) return null;
    // An event may point anywhere, and so may a link.
    const file = resolveInside(planDir, path);
    if (!file || !isFile(file)) return { path, tail: null, truncated: false };
    const bytes = readTail(file, SCREENED_BYTES);
    const text = redactSecrets(stripVTControlCharacters(bytes.toString()), env)
      .replace(/\r\n?/g, "\n")
      .trimEnd();
    const tail = text.slice(-limit).split("\n").slice(-MAX_LINES).join("\n");
    return { path, tail, truncated: tail !== text || bytes.length === SCREENED_BYTES };
  };
}
