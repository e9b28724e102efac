import { advance, emptyHead, type Head } from "../chain.ts";
import type { Entry, JournalEvent } from "../events/types.ts";
import type { Fold } from "../fold.ts";
import { Checkpoint, type Progress } from "./checkpoint.ts";
import { type Archive, JOURNAL_FILE, type OpenFile, withJournalFiles } from "./files.ts";
import { type Fault, type Line, linesOf } from "./lines.ts";

/** A journal shorter than this gets no checkpoint. */
const FIRST_CHECKPOINT = 100;
/** Fewer new events than this are quicker to replay than to save. */
const CHECKPOINT_INTERVAL = 20;

/** A line that holds no event. */
export interface BadLine {
  readonly file: string;
  readonly number: number;
  readonly start: number;
  readonly end: number;
  readonly fault: Fault;
}

export interface ReplayOptions {
  readonly folds?: readonly Fold<unknown>[];
  /** False replays every event, and neither reads nor writes a checkpoint. */
  readonly checkpoint?: boolean;
  /** Sees every event, so it implies `checkpoint: false`. */
  readonly visit?: (entry: Entry, file: string) => void;
}

/** Replays a plan's archives and journal. Reading never waits, repairs, or stops at damage. */
export function readHistory(dir: string, options: ReplayOptions = {}): History {
  return new History(dir, options);
}

/** A plan's journal as it stood when it was read. */
export class History {
  readonly dir: string;
  archives: readonly Archive[] = [];
  /** Damage that stops every writer until `dwp ledger repair`. */
  readonly badLines: BadLine[] = [];
  /** A final partial line, as an interrupted append leaves. */
  tornTail: BadLine | undefined;
  /** The last line is whole but for its line feed. */
  lacksFinalNewline = false;
  progress: Progress;
  readonly #options: ReplayOptions;
  readonly #folds: readonly Fold<unknown>[];

  constructor(dir: string, options: ReplayOptions) {
    this.dir = dir;
    this.#options = options;
    this.#folds = [...new Set(options.folds)].sort((a, b) => (a.name < b.name ? -1 : 1));
    const states = this.#folds.map((fold) => fold.initial());
    this.progress = { head: emptyHead(), states, archivedSeq: 0, live: { bytes: 0, lines: 0 } };
    withJournalFiles(dir, (files, archives) => {
      this.archives = archives;
      this.#replay(files);
    });
  }

  get head(): Readonly<Head> {
    return this.progress.head;
  }

  /** An archive's name reserves its seqs even if its lines are gone. */
  get nextSeq(): number {
    return Math.max(this.head.lastSeq, this.archives.at(-1)?.lastSeq ?? 0) + 1;
  }

  stateOf<State>(fold: Fold<State>): State {
    const index = this.#folds.indexOf(fold);
    if (index === -1) throw new Error(`The fold "${fold.name}" was not named when the journal was read.`);
    return this.progress.states[index] as State;
  }

  /** Takes in an event that is on disk. */
  absorb(event: JournalEvent, text: string, file: string): void {
    const { progress } = this;
    // The reference's roll copies before it empties, so a crash between the two leaves events in both files.
    if (event.seq <= progress.archivedSeq) return;
    if (file === JOURNAL_FILE) progress.firstLiveSeq ??= event.seq;
    const entry = advance(progress.head, event, text);
    this.#folds.forEach((fold, index) => {
      fold.apply(progress.states[index], entry);
    });
    this.#options.visit?.(entry, file);
  }

  #replay(files: readonly OpenFile[]): void {
    const usesCheckpoint = this.#options.checkpoint !== false && !this.#options.visit;
    const checkpoint = usesCheckpoint ? new Checkpoint(this.dir, this.#folds, files) : undefined;
    const resumed = checkpoint?.load();
    if (resumed) this.progress = resumed;
    const countBefore = this.head.count;

    for (const { file, fd } of files) {
      if (file === JOURNAL_FILE) {
        for (const line of linesOf(fd, this.progress.live)) this.#takeLiveLine(line);
      } else if (!resumed) {
        for (const line of linesOf(fd)) this.#takeLine(line, file);
        this.progress.archivedSeq = this.head.lastSeq;
      }
    }

    const isSound = this.badLines.length === 0 && !this.lacksFinalNewline;
    const isDue = this.head.count >= Math.max(FIRST_CHECKPOINT, countBefore + CHECKPOINT_INTERVAL);
    if (isSound && isDue) checkpoint?.save(this.progress);
  }

  #takeLiveLine(line: Line): void {
    const { number, start, end, terminated, content } = line;
    // An interrupted append never leaves valid JSON. So a last line that is valid JSON but no event is damage, not a
    // torn tail.
    if (!terminated && "problems" in content && content.kind !== "invalid_event") {
      this.tornTail = { file: JOURNAL_FILE, number, start, end, fault: content };
      return;
    }
    this.#takeLine(line, JOURNAL_FILE);
    this.lacksFinalNewline = !terminated;
    this.progress.live = { bytes: end, lines: number };
  }

  #takeLine({ number, start, end, content }: Line, file: string): void {
    if (content.kind === "event") this.absorb(content.event, content.text, file);
    else if (content.kind !== "blank") this.badLines.push({ file, number, start, end, fault: content });
  }
}

export function describeBadLine({ file, number, fault }: BadLine): string {
  return `${file} line ${number} is damaged: ${fault.problems.join("; ")}`;
}
