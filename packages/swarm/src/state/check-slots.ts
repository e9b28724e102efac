import { interrupted } from "@dwp/ledger/internal";
import { type Exclusive, nextAdmitted } from "../rules/check-slots.ts";

interface Ticket {
  readonly exclusive: Exclusive;
  hadCompany: boolean;
  admit(): void;
}

/** Every check of a run waits here for its turn. */
export class CheckSlots {
  readonly limit: number;
  readonly #waiting = new Set<Ticket>();
  readonly #running = new Set<Ticket>();

  constructor(limit: number) {
    this.limit = limit;
  }

  /** `run` must not wait for another slot, since there may be only one. */
  async use<T>(
    { exclusive, signal }: { exclusive: Exclusive; signal: AbortSignal },
    run: () => Promise<T>,
  ): Promise<{ result: T; hadCompany: boolean }> {
    const ticket: Ticket = { exclusive, hadCompany: false, admit: () => {} };
    const turn = new Promise<void>((resolve) => {
      ticket.admit = resolve;
    });
    signal.addEventListener("abort", ticket.admit);
    this.#waiting.add(ticket);
    try {
      this.#admit();
      if (!signal.aborted) await turn;
      if (signal.aborted) throw interrupted();
      return { result: await run(), hadCompany: ticket.hadCompany };
    } finally {
      signal.removeEventListener("abort", ticket.admit);
      this.#waiting.delete(ticket);
      this.#running.delete(ticket);
      this.#admit();
    }
  }

  #admit(): void {
    const next = nextAdmitted([...this.#waiting], [...this.#running], this.limit);
    if (!next) return;
    this.#waiting.delete(next);
    this.#running.add(next);
    if (this.#running.size > 1) for (const ticket of this.#running) ticket.hadCompany = true;
    next.admit();
    this.#admit();
  }
}
