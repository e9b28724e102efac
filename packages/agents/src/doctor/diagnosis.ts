import { asRefusal } from "@dwp/wire";

export interface Diagnosis {
  readonly subject: string;
  /** A `problem` stops work, and makes the exit code 1. A `warning` may be as the person wants it. */
  readonly state: "ok" | "warning" | "problem";
  readonly detail: string;
  readonly next: string | null;
}

export const ok = (subject: string, detail: string): Diagnosis => ({
  subject,
  state: "ok",
  detail,
  next: null,
});

export const warning = (subject: string, detail: string, next: string): Diagnosis => ({
  subject,
  state: "warning",
  detail,
  next,
});

export const problem = (subject: string, detail: string, next: string): Diagnosis => ({
  subject,
  state: "problem",
  detail,
  next,
});

/** Turns a refusal into a problem, so that the other checks still run. */
export async function examine(
  subject: string,
  check: () => Diagnosis[] | Promise<Diagnosis[]>,
): Promise<Diagnosis[]> {
  try {
    return await check();
  } catch (error) {
    const refusal = asRefusal(error);
    if (!refusal) throw error;
    return [problem(subject, refusal.message, refusal.next)];
  }
}
