import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { type LinePiece, LineSplitter } from "@dwp/wire";

export interface LineReader {
  write(chunk: Uint8Array): void;
  end(): void;
}

/** A longer line is read in pieces, so that output with no line break cannot fill the memory. */
const MAX_LINE_BYTES = 64 * 1024;
const BYTE_ORDER_MARK = "\ufeff";

/** Turns a stream of any bytes into lines without colour codes. */
export function readLines(onLine: (line: string) => void): LineReader {
  const splitter = new LineSplitter(MAX_LINE_BYTES);
  // It keeps the first bytes of a character that is cut in two by the end of a piece.
  const decoder = new StringDecoder("utf8");

  function read(pieces: Iterable<LinePiece>): void {
    for (const { bytes, terminated } of pieces) emit(terminated ? decoder.end(bytes) : decoder.write(bytes));
  }

  function emit(decoded: string): void {
    const line = decoded.startsWith(BYTE_ORDER_MARK) ? decoded.slice(1) : decoded;
    const text = (line.includes("\x1b") ? withoutEscapes(line) : line).trimEnd();
    // A terminal shows only what follows the last carriage return.
    onLine(text.slice(text.lastIndexOf("\r") + 1));
  }

  return { write: (chunk) => read(splitter.push(chunk)), end: () => read(splitter.end()) };
}

/** `tput sgr0`, which cargo and bats use, also selects a character set. */
function withoutEscapes(line: string): string {
  return stripVTControlCharacters(line.replaceAll("\x1b(B", "")).replaceAll("\x0f", "");
}
