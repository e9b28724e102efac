import { cut } from "@dwp/wire";

const TAIL_LINES = 30;
const TAIL_WIDTH = 400;
/** What `go test` prints only because we asked it to. It would push the failure off the screen. */
const GO_PROGRESS = /^(=== (RUN|PAUSE|CONT|NAME) |\s*--- PASS: )/;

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
