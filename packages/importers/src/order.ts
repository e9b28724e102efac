/* From the source's dependencies to a plan's `after`: no finished task, no unknown one, no cycle, nothing implied. */
import type { ForeignTask, Note } from "./foreign.ts";

export interface Ordered {
  /** Each after those that it waits for, and otherwise in the source's order. */
  readonly tasks: ForeignTask[];
  readonly notes: Note[];
}

export function orderTasks(all: readonly ForeignTask[], isKept: (task: ForeignTask) => boolean): Ordered {
  const { tasks, notes } = prerequisitesFirst(all, isKept);
  // By key: the kept tasks that stand for it. A finished task hands on what it waited for.
  const standIns = new Map<string, readonly string[]>();
  const direct = new Map<string, readonly string[]>();
  const kept = tasks.flatMap((task) => {
    const waits = new Set(task.after.flatMap((key) => standIns.get(key) ?? []));
    const implied = new Set([...waits].flatMap((key) => direct.get(key) ?? []));
    const after = [...waits].filter((key) => !implied.has(key));
    standIns.set(task.key, isKept(task) ? [task.key] : after);
    direct.set(task.key, [...waits]);
    return isKept(task) ? { ...task, after } : [];
  });
  return { tasks: kept, notes };
}

/** Depth first, with a stack of its own: a chain may be ten thousand tasks long. */
function prerequisitesFirst(all: readonly ForeignTask[], isKept: (task: ForeignTask) => boolean): Ordered {
  const byKey = new Map<string, ForeignTask>();
  const { tasks, notes }: Ordered = { tasks: [], notes: [] };
  const note = (task: ForeignTask, message: string): void => {
    if (isKept(task)) notes.push({ ...task.place, message });
  };
  for (const task of all) {
    if (byKey.has(task.key)) note(task, `this task is left out: its id ${task.key} is taken`);
    else byKey.set(task.key, task);
  }

  const state = new Map<string, "open" | "placed">();
  for (const first of byKey.values()) {
    const stack = state.has(first.key) ? [] : [first];
    for (let task = stack.at(-1); task; task = stack.at(-1)) {
      state.set(task.key, "open");
      const next = task.after.map((key) => byKey.get(key)).find((other) => other && !state.has(other.key));
      if (next) {
        stack.push(next);
        continue;
      }
      for (const key of new Set(task.after.filter((one) => state.get(one) !== "placed"))) {
        const why = byKey.has(key) ? "which waits for it in turn" : "which is not in the plan";
        note(task, `${task.key} depends on ${key}, ${why}; that dependency is left out`);
      }
      tasks.push({ ...task, after: task.after.filter((key) => state.get(key) === "placed") });
      state.set(task.key, "placed");
      stack.pop();
    }
  }
  return { tasks, notes };
}
