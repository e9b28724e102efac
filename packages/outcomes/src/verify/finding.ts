import { orRefusal, Refusal, type RefusalCode } from "@dwp/wire";

/** Something wrong with a plan, and its repair. */
export interface Finding {
  readonly code: RefusalCode;
  readonly message: string;
  readonly next: string;
}

/** Something to know before trusting a plan. It fails nothing. */
export interface Note {
  readonly kind: string;
  readonly task?: string;
  readonly criterion?: string;
  readonly message: string;
}

export const RESTORE = "Restore it from an export or a backup";

export function findingOf({ code, message, next }: Refusal): Finding {
  return { code, message, next };
}

/** A file that cannot be read is one more finding, and does not end the verification. */
export function orFinding(inspect: () => Finding[]): Finding[] {
  const found = orRefusal(inspect);
  return found instanceof Refusal ? [findingOf(found)] : found;
}
