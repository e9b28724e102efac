import { isJsonObject } from "@dwp/wire";
import type { Usage } from "./usage.ts";

export interface ToolCall {
  readonly kind: "tool";
  readonly id: string;
  /** The CLI's own name for the tool. */
  readonly tool: string;
  /** The command, path or pattern that it was given. */
  readonly subject: string;
  readonly isCommand: boolean;
  /** All that it was given. */
  readonly input: unknown;
}

/** What an agent does, in the same words for every kind. */
export type Activity =
  /** A piece of a message. */
  | { readonly kind: "text"; readonly text: string }
  | ToolCall
  | { readonly kind: "tool_end"; readonly id: string; readonly outcome: "done" | "failed" | "refused" }
  /** The run's totals so far. */
  | ({ readonly kind: "usage"; readonly contextPct?: number | undefined } & Usage);

const SUBJECTS = ["command", "file_path", "filePath", "path", "dir_path", "pattern", "url", "query"];

export function toolCall(id: string, tool: string, input: unknown): ToolCall {
  const fields = isJsonObject(input) ? input : {};
  const name = SUBJECTS.find((one) => typeof fields[one] === "string");
  return {
    kind: "tool",
    id,
    tool,
    subject: name ? String(fields[name]) : "",
    isCommand: name === "command",
    input,
  };
}

export function toolEnd(id: string, hasFailed: boolean | undefined, wasRefused = false): Activity {
  return { kind: "tool_end", id, outcome: wasRefused ? "refused" : hasFailed ? "failed" : "done" };
}

export function message(text: string): Activity[] {
  return text ? [{ kind: "text", text: `${text}\n` }] : [];
}
