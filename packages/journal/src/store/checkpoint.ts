import { createCipheriv, randomBytes } from "node:crypto";
import { basename } from "node:path";
import { buildKey } from "../build-key.ts";
import type { Head } from "../chain.ts";
import type { Fold } from "../fold.ts";
import { listCached, readCached, writeCached } from "./cache.ts";
import { copyOf } from "./copy.ts";
import { chunksOf, JOURNAL_FILE, type OpenFile } from "./files.ts";
import type { Position } from "./lines.ts";

const ENDING = ".checkpoint";
const KEY_BYTES = 16;
const NONCE = Buffer.alloc(12);

/** All that a checkpoint holds. */
export interface Progress {
  readonly head: Head;
  readonly states: unknown[];
  /** The highest seq in the archives read so far. */
  archivedSeq: number;
  firstLiveSeq?: number;
  live: Position;
}

interface Saved {
  /** The `buildKey` of the code that saved it. */
  readonly build: string;
  /** The name and version of each fold, in the order of their states. */
  readonly folds: readonly string[];
  readonly key: Buffer;
  readonly journalTag: string;
  readonly progress: Progress;
}

/**
 * The checkpoints that this process last saved, by file name, for one plan only. A lead reads its plan at every step, and
 * copying a state that shares its entries is far cheaper than reading it back.
 */
let recent: { readonly dir: string; readonly saved: Map<string, Saved> } | undefined;

/** The saved progress of one set of folds, trusted only while the journal bytes that it covers are unchanged. */
export class Checkpoint {
  readonly #dir: string;
  readonly #names: readonly string[];
  readonly #folds: readonly string[];
  readonly #sharing: readonly boolean[];
  readonly #files: readonly OpenFile[];

  constructor(dir: string, folds: readonly Fold<unknown>[], files: readonly OpenFile[]) {
    this.#dir = dir;
    this.#names = folds.map(({ name }) => name);
    this.#folds = folds.map(({ name, version = 0 }) => `${name} ${version}`);
    this.#sharing = folds.map(({ sharesEntries }) => sharesEntries === true);
    this.#files = files;
  }

  /** If this set of folds has no checkpoint of its own, one saved for a larger set is used. */
  load(): Progress | undefined {
    const own = this.#names.join("+") + ENDING;
    const hasOurFolds = (file: string): boolean =>
      file.endsWith(ENDING) && this.#names.every((name) => basename(file, ENDING).split("+").includes(name));
    for (const file of new Set([own, ...listCached(this.#dir).filter(hasOurFolds)])) {
      const progress = this.#loadFrom(file);
      if (progress) return progress;
    }
    return undefined;
  }

  save(progress: Progress): void {
    const key = randomBytes(KEY_BYTES);
    const saved = {
      build: buildKey(),
      folds: this.#folds,
      key,
      journalTag: this.#tagOf(key, progress),
      progress,
    };
    const file = this.#names.join("+") + ENDING;
    writeCached<Saved>(this.#dir, file, saved);
    if (recent?.dir !== this.#dir) recent = { dir: this.#dir, saved: new Map() };
    recent.saved.set(file, { ...saved, progress: this.#copyOf(progress) });
  }

  #loadFrom(file: string): Progress | undefined {
    const own = recent?.dir === this.#dir ? this.#progressIn(recent.saved.get(file)) : undefined;
    return own ? this.#copyOf(own) : this.#progressIn(readCached<Saved>(this.#dir, file));
  }

  #progressIn(saved: Saved | undefined): Progress | undefined {
    if (!saved || saved.build !== buildKey()) return undefined;
    const { folds, key, journalTag, progress } = saved;
    const indexes = this.#folds.map((fold) => folds.indexOf(fold));
    if (indexes.includes(-1) || this.#tagOf(key, progress) !== journalTag) return undefined;
    return { ...progress, states: indexes.map((index) => progress.states[index]) };
  }

  #copyOf({ states, ...position }: Progress): Progress {
    return { ...copyOf(position), states: states.map((state, at) => copyOf(state, this.#sharing[at])) };
  }

  /**
   * The GMAC of all archives and the start of the live file, which is over four times quicker than SHA-256.
   * Only someone who reads the key can make an edit that keeps the tag, and they could rewrite the checkpoint too.
   */
  #tagOf(key: Buffer, { live }: Progress): string {
    const mac = createCipheriv("aes-128-gcm", key, NONCE);
    for (const { file, fd } of this.#files) {
      const isLive = file === JOURNAL_FILE;
      if (!isLive) mac.setAAD(Buffer.from(file));
      for (const chunk of chunksOf(fd, 0, isLive ? live.bytes : Infinity)) mac.setAAD(chunk);
    }
    mac.final();
    return mac.getAuthTag().toString("hex");
  }
}
