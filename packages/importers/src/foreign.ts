/* What every format is read into, before it becomes a plan file. */

export type Format =
  "spec-kit" | "openspec" | "task-master" | "ralph" | "beads" | "checklist" | "deep-work-plan";

export interface SourceFile {
  /** As messages name it. */
  readonly name: string;
  readonly text: string;
}

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** Something that was not carried over as it stands. */
export interface Note extends Place {
  readonly message: string;
}

export interface ForeignTask {
  /** Its id in the source, by which others depend on it. */
  readonly key: string;
  readonly place: Place;
  readonly title: string;
  readonly description: string;
  readonly isFinished: boolean;
  readonly after: readonly string[];
  readonly isParallel?: boolean;
  /** Its own Markdown, without its group's. Files and checks are looked for there, unless they are given below. */
  readonly words: string;
  readonly files?: readonly string[] | undefined;
  readonly checks?: readonly string[] | undefined;
  readonly read?: readonly string[];
}

export interface ForeignPlan {
  readonly format: Format;
  readonly name?: string | undefined;
  readonly goal?: string | undefined;
  readonly context?: string | undefined;
  /** In the order in which their tool would take them. */
  readonly tasks: readonly ForeignTask[];
  readonly notes: readonly Note[];
}

/** Joins the parts that are there into one Markdown text. */
export function paragraphs(...parts: readonly (string | false | null | undefined)[]): string {
  return parts.flatMap((part) => (part || "").trim() || []).join("\n\n");
}

export function labelled(label: string, text: string | null | undefined): string | undefined {
  return text?.trim() ? `${label}:\n\n${text.trim()}` : undefined;
}

/** For formats whose order is position: each task also waits for the one before it. */
export function inSequence(tasks: readonly ForeignTask[]): ForeignTask[] {
  return tasks.map((task, at) => {
    const previous = tasks[at - 1];
    return previous ? { ...task, after: [previous.key, ...task.after] } : task;
  });
}

/** Numbered lists often start again under each heading. A repeated key gets a suffix, so that it names one task. */
export function keyMaker(): (wanted: string) => string {
  const taken = new Set<string>();
  return (wanted) => {
    let key = wanted;
    for (let nth = 2; taken.has(key); nth += 1) key = `${wanted}-${nth}`;
    taken.add(key);
    return key;
  };
}
