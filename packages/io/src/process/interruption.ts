/* Ctrl-C for a command that catches it in order to end well. It must still get past a helper program that hangs. */
import { openLifeline } from "./lifeline.ts";

/** For a helper that is running when the signal comes. A healthy one finishes its write in that time. */
const GRACE_MS = 3000;
/** For a helper that starts afterwards, to save the work. */
const SAVING_MS = 10_000;

const countdowns = new Set<(ms: number) => void>();
let interruption: AbortController | undefined;
let savingMs = SAVING_MS;

/** From the first call on, Ctrl-C, SIGTERM and SIGHUP abort this signal instead of ending the process. */
export function catchInterruption(): AbortSignal {
  if (!interruption) {
    interruption = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, interrupt);
    // Such a command runs for long, so its helpers are tied to it from their first moment.
    openLifeline();
  }
  return interruption.signal;
}

/** Runs `body` with a signal that aborts when `own` does, or when an interrupted process has waited for it long enough. */
export async function withPatience<T>(
  own: AbortSignal | undefined,
  body: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timers: NodeJS.Timeout[] = [];
  const countDown = (ms: number): void => {
    const giveUp = (): void => {
      // If saving hangs too, the next helper is likely to, and the waits must not add up.
      if (ms === SAVING_MS) savingMs = GRACE_MS;
      abort();
    };
    timers.push(setTimeout(giveUp, ms));
  };
  if (own?.aborted) abort();
  own?.addEventListener("abort", abort);
  if (interruption?.signal.aborted) countDown(savingMs);
  countdowns.add(countDown);
  try {
    return await body(controller.signal);
  } finally {
    countdowns.delete(countDown);
    own?.removeEventListener("abort", abort);
    for (const timer of timers) clearTimeout(timer);
  }
}

function interrupt(): void {
  for (const countDown of countdowns) countDown(GRACE_MS);
  interruption?.abort();
}
