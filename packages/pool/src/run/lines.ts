import { type LinePiece, LineSplitter } from "@dwp/wire";

export interface LineSink {
  /** Takes the next piece of a stream, cut anywhere. */
  push(chunk: Uint8Array): void;
  end(): void;
}

/** No event that we read is this long, and output with no line break must not fill the memory. */
const LONGEST_LINE = 16 * 1024 * 1024;

export function eachLine(onLine: (line: string) => void): LineSink {
  const splitter = new LineSplitter(LONGEST_LINE);
  const read = (pieces: Iterable<LinePiece>): void => {
    for (const { bytes } of pieces) onLine(bytes.toString());
  };
  return { push: (chunk) => read(splitter.push(chunk)), end: () => read(splitter.end()) };
}
