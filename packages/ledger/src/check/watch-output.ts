import { cut } from "@dwp/wire";

const TAIL_LINES = 30;
const TAIL_WIDTH = 400;
/** What `go test` prints only because we asked it to. It would push the failure off the screen. */
const GO_PROGRESS = /^(=== (RUN|PAUSE|CONT|NAME) |\s*--- PASS: )/;
/** How much text a pattern can span. */
const WINDOW = 256 * 1024;

/** Keeps the last lines, for the screen. */
export function keepTail(): { read(line: string): void; text(): string } {
  let lines: string[] = [];
  return {
    read(line: string): void {
      if (GO_PROGRESS.test(line)) return;
      if (lines.push(line) > 4 * TAIL_LINES) lines = lines.slice(-TAIL_LINES);
    },
    text: () =>
      lines
        .slice(-TAIL_LINES)
        .map((line) => cut(line, TAIL_WIDTH))
        .join("\n")
        .replace(/^\n+|\n+$/g, ""),
  };
}

/** Looks for a regular expression, in which `^` and `$` match at each line. */
export function lookFor(pattern: string): { read(line: string): void; found(): boolean } {
  const expected = new RegExp(pattern, "m");
  let previous = "";
  let current = "";
  let found = false;
  return {
    read(line: string): void {
      if (found) return;
      current += `${line}\n`;
      if (current.length < WINDOW) return;
      found = expected.test(previous + current);
      [previous, current] = [current, ""];
    },
    found: () => found || expected.test(previous + current),
  };
}
