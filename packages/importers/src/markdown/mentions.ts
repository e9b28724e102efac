import type { ForeignTask } from "../foreign.ts";
import { checksNamedIn, wantsFailure } from "./commands.ts";
import { filesNamedIn } from "./files.ts";

/** What a task's own words say about its files and checks, in a format that has no field for them. */
export function mentionsIn(text: string): Pick<ForeignTask, "files" | "checks" | "wantsFailure"> {
  return { files: filesNamedIn(text), checks: checksNamedIn(text), wantsFailure: wantsFailure(text) };
}
