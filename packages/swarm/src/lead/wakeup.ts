/** A timer stands still while the machine sleeps, so the clock is consulted again this often. */
const LONGEST_SLEEP_MS = 60_000;

/** Wakes the one who waits. A signal that nobody was waiting for is kept for the next wait, so none is missed. */
export class Wakeup {
  #isPending = false;
  #wake: (() => void) | undefined;

  readonly signal = (): void => {
    this.#isPending = true;
    this.#wake?.();
  };

  /** Whether it was signalled since this or `wait` was last called. */
  takePending(): boolean {
    const isPending = this.#isPending;
    this.#isPending = false;
    return isPending;
  }

  /** False if `until` came first. */
  async wait(until = Infinity): Promise<boolean> {
    while (!this.#isPending && Date.now() < until) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, Math.min(until - Date.now(), LONGEST_SLEEP_MS));
      });
      clearTimeout(timer);
    }
    return this.takePending() && Date.now() < until;
  }
}
