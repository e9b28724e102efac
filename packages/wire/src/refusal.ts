import type { RefusalCodes } from "./refusal-codes.ts";

/**
 * Any string to an addon, which may have codes of its own and may meet those of a later release. This repository's
 * type check closes the set (`../types/closed-refusal-codes.d.ts`), so that a misspelt code does not compile.
 */
export type RefusalCode = "closed" extends keyof RefusalCodes ? RefusalCodes[keyof RefusalCodes] : string;

/** `usage`: the request is malformed. `error`: input or environment is bad. `denied`: a rule said no. */
export type RefusalKind = "usage" | "error" | "denied";

export interface RefusalFields {
  /** Stable and snake_case: programs match on it. */
  readonly code: RefusalCode;
  /** The cause, as whole sentences. Further lines are detail, such as a list or a program's output. */
  readonly message: string;
  /** What to do about it, a command where there is one. */
  readonly next: string;
  readonly kind?: RefusalKind;
  readonly cause?: unknown;
}

/** An expected "no". Pure rules return one, functions that do I/O throw it; any other throw is a bug. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: RefusalCode;
  readonly next: string;
  readonly kind: RefusalKind;

  constructor({ code, message, next, kind = "error", cause }: RefusalFields) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.next = next;
    this.kind = kind;
  }
}

export function partsOf({ message }: Refusal): { summary: string; detail: string } {
  const [summary = "", ...detail] = message.split("\n");
  return { summary, detail: detail.join("\n") };
}

/** Crosses from a pure rule to its shell: gives the value, or throws the refusal. */
export function orThrow<T>(decision: T | Refusal): T {
  if (decision instanceof Refusal) throw decision;
  return decision;
}

/** A rule's "no" to a request that is well formed. */
export function denied(code: RefusalCode, message: string, next: string): Refusal {
  return new Refusal({ kind: "denied", code, message, next });
}

export function isRefusal(error: unknown, ...codes: [RefusalCode, ...RefusalCode[]]): error is Refusal {
  return error instanceof Refusal && codes.includes(error.code);
}

/** The way back from `orThrow`: a thrown refusal becomes a value. A bug still throws. */
export function orRefusal<T>(act: () => T): T | Refusal {
  try {
    return act();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** For what may as well be absent as unreadable. */
export function unlessRefused<T>(read: () => T): T | undefined {
  const result = orRefusal(read);
  return result instanceof Refusal ? undefined : result;
}
