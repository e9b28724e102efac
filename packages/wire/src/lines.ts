const LINE_FEED = 0x0a;

/** A line without its line feed. If it is not `terminated`, it is part of an overlong line, or the end of the input. */
export interface LinePiece {
  readonly bytes: Buffer;
  readonly terminated: boolean;
}

/** Splits a stream of bytes at line feeds, in bounded memory. It does not decode them. */
export class LineSplitter {
  readonly #maxBytes: number;
  #held: Buffer[] = [];
  #heldBytes = 0;

  /** Once more than `maxBytes` of an unfinished line have arrived, they are given out as a piece. */
  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Read every piece before pushing or reusing a chunk: they are made on demand, and may share its memory. */
  *push(chunk: Uint8Array): Generator<LinePiece> {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    let start = 0;
    for (let feed = bytes.indexOf(LINE_FEED); feed !== -1; feed = bytes.indexOf(LINE_FEED, start)) {
      const last = bytes.subarray(start, feed);
      yield { bytes: this.#heldBytes === 0 ? last : this.#release(last), terminated: true };
      start = feed + 1;
    }
    if (start < bytes.length) {
      this.#held.push(Buffer.from(bytes.subarray(start)));
      this.#heldBytes += bytes.length - start;
    }
    if (this.#heldBytes > this.#maxBytes) yield* this.end();
  }

  /** What is held of an unfinished line, if anything. */
  end(): LinePiece[] {
    return this.#heldBytes === 0 ? [] : [{ bytes: this.#release(), terminated: false }];
  }

  #release(...last: Buffer[]): Buffer {
    const bytes = Buffer.concat([...this.#held, ...last]);
    this.#held = [];
    this.#heldBytes = 0;
    return bytes;
  }
}

/** Each line of a stream as text. Unlike `node:readline`, it does not end one at U+2028, which JSON may hold. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const splitter = new LineSplitter(Number.POSITIVE_INFINITY);
  for await (const chunk of chunks) for (const { bytes } of splitter.push(chunk)) yield bytes.toString();
  for (const { bytes } of splitter.end()) yield bytes.toString();
}
