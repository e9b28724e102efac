import type { TaskSummary } from "@dwp/report";
import { someOf } from "@dwp/wire";
import type { Colors } from "../shared/style.ts";
import { oneLine } from "./run.ts";
import { inLookOf } from "./text.ts";

/** A long chain would otherwise walk off the screen. */
const MAX_INDENT = 60;

interface Branch {
  readonly task: TaskSummary;
  readonly stem: string;
  readonly fork: string;
}

/** Draws each task once, under its last prerequisite, and names the other ones beside it. */
export function graphLines(tasks: readonly TaskSummary[], colors: Colors): string[] {
  const children = new Map<string | undefined, TaskSummary[]>();
  for (const task of tasks) {
    const siblings = children.get(task.after.at(-1)) ?? [];
    children.set(task.after.at(-1), siblings);
    siblings.push(task);
  }

  const lines: string[] = [];
  const pending = (children.get(undefined) ?? [])
    .map((task): Branch => ({ task, stem: "", fork: "" }))
    .reverse();
  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    const { task, stem, fork } = branch;
    const others =
      task.after.length > 1 ? colors.dim(` (also after ${someOf(task.after.slice(0, -1))})`) : "";
    lines.push(
      `  ${colors.dim(stem + fork)}${inLookOf(task.state, task.id, colors)}  ${oneLine(task.title)}${others}`,
    );

    const below = (stem + (fork === "├─ " ? "│  " : " ".repeat(fork.length))).slice(0, MAX_INDENT);
    const reversed = (children.get(task.id) ?? []).toReversed();
    pending.push(
      ...reversed.map((child, index) => ({ task: child, stem: below, fork: index === 0 ? "└─ " : "├─ " })),
    );
  }
  return lines;
}
