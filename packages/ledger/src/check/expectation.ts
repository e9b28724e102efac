import { Worker } from "node:worker_threads";

export type Search = "found" | "missing" | "too_slow" | "aborted";

export interface Expectation {
  read(line: string): void;
  /** Waits for the answer, but not past the deadline. */
  end(deadline: number, signal?: AbortSignal): Promise<Search>;
  close(): void;
}

/** How much text a pattern can span. */
const WINDOW = 256 * 1024;
/** A search that falls this many windows behind is given up, before the output fills the memory. */
const MOST_WAITING = 512;
/** A check that ends just before its timeout still gets its answer. */
const LEAST_PATIENCE_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const SEARCHER = `
const { parentPort, workerData } = require("node:worker_threads");
const expected = new RegExp(workerData, "m");
let previous = "";
parentPort.on("message", (text) => {
  parentPort.postMessage(expected.test(previous + text));
  previous = text;
});`;

/**
 * Looks for a regular expression, in which `^` and `$` match at each line. One that backtracks can run for years, and
 * only a thread of its own can be stopped.
 */
export function lookFor(pattern: string): Expectation {
  const searcher = new Worker(SEARCHER, { eval: true, workerData: pattern, execArgv: [], env: {} });
  let text = "";
  let waiting = 0;
  let hasEnded = false;
  let isSettled = false;
  let settle: (search: Search) => void = () => {};
  const answer = new Promise<Search>((resolve) => {
    settle = (search): void => {
      isSettled = true;
      resolve(search);
    };
  });
  searcher.on("error", () => settle("too_slow"));
  searcher.on("message", (isFound: boolean) => {
    waiting -= 1;
    if (isFound) settle("found");
    else if (hasEnded && waiting === 0) settle("missing");
  });

  function send(): void {
    if (++waiting > MOST_WAITING) settle("too_slow");
    if (!isSettled) searcher.postMessage(text);
    text = "";
  }

  return {
    read(line: string): void {
      if (isSettled) return;
      text += `${line}\n`;
      if (text.length >= WINDOW) send();
    },
    end(deadline: number, signal?: AbortSignal): Promise<Search> {
      hasEnded = true;
      send();
      const patience = Math.min(Math.max(deadline - Date.now(), LEAST_PATIENCE_MS), LONGEST_TIMER_MS);
      const timer = setTimeout(settle, patience, "too_slow");
      const abort = (): void => settle("aborted");
      if (signal?.aborted) abort();
      signal?.addEventListener("abort", abort);
      return answer.finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
      });
    },
    close: () => void searcher.terminate(),
  };
}
