/* When dwp stops an agent that would not stop by itself. Time is an input. */
import { sha256 } from "@dwp/wire";
import type { Activity } from "../descriptor/activity.ts";
import type { RunEnd } from "../descriptor/ending.ts";
import type { RunState } from "../descriptor/output.ts";

interface Glance extends Pick<RunState, "end" | "trouble"> {
  readonly isInTool: boolean;
}

/** How long a CLI may live on after it has told its result, as one does for a command in the background. */
const LINGER_MS = 10_000;
/** A CLI that sleeps this long on a rate limit was told to by its vendor, and will sleep for far longer. */
const THROTTLED_MS = 120_000;
/** So many calls in a row, each of them made before, are a loop. */
const LOOP = 5;

export class Watchdog {
  readonly #idleSeconds: number | undefined;
  /** A CLI that reports as it works can only be silent because its model is. */
  readonly #silence: RunEnd["ending"];
  readonly #calls = new Set<string>();
  #repeats = 0;
  #idleMs = 0;
  #lingeredMs = 0;
  #trouble: RunEnd | undefined;
  #troubledMs = 0;

  constructor(idleSeconds: number | undefined, silence: "outage" | "failed") {
    this.#idleSeconds = idleSeconds;
    this.#silence = silence;
  }

  /** A call or a message is progress, unless it is part of a loop. */
  note(activity: Activity): void {
    if (activity.kind === "tool") {
      const call = sha256(JSON.stringify([activity.tool, activity.input]));
      this.#repeats = this.#calls.has(call) ? this.#repeats + 1 : 0;
      this.#calls.add(call);
    }
    if (this.#repeats < LOOP && (activity.kind === "tool" || activity.kind === "text")) this.#idleMs = 0;
  }

  /** Lets time pass, and gives the end to impose, if one is due. */
  after(ms: number, { end, trouble, isInTool }: Glance): RunEnd | undefined {
    this.#lingeredMs = end ? this.#lingeredMs + ms : 0;
    this.#troubledMs = trouble && trouble === this.#trouble ? this.#troubledMs + ms : 0;
    this.#trouble = trouble;
    if (!isInTool) this.#idleMs += ms;

    if (end) return this.#lingeredMs >= LINGER_MS ? end : undefined;
    const limitMs = (this.#idleSeconds || Infinity) * 1000;
    const isIdle = this.#idleMs >= limitMs;
    const isRateLimited = trouble?.ending === "throttled" || trouble?.ending === "limit";
    if (isRateLimited && (isIdle || this.#troubledMs >= THROTTLED_MS)) return { ...trouble, ending: "limit" };
    if (!isIdle) return undefined;
    if (trouble) return trouble.ending === "failed" ? { ...trouble, ending: "outage" } : trouble;
    return this.#repeats >= LOOP
      ? { ending: "failed", reason: `the agent only repeated itself for ${this.#idleSeconds} s` }
      : { ending: this.#silence, reason: `the agent was silent for ${this.#idleSeconds} s` };
  }
}
