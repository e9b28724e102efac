import type { Escalation, Plan } from "@dwp/ledger";

/** What a `notify` command reads on its stdin. A field may be added, but none is changed. */
export interface Notification {
  readonly schema: "dwp/notification/v1";
  /** `asked`: a task waits for an answer while the run goes on. The others say how the run ended. */
  readonly event: "asked" | "done" | "parked" | "stopped" | "handed_over" | "released" | "failed";
  readonly plan: string;
  /** The plan's folder. */
  readonly dir: string;
  /** For people. */
  readonly title: string;
  readonly message: string;
  /** The questions that it is about, each for `dwp answer --seq`. */
  readonly questions: readonly {
    readonly seq: number;
    readonly task: string | null;
    readonly question: string;
  }[];
}

const HEADLINES: Readonly<Record<Notification["event"], string>> = {
  asked: "has a question",
  done: "is done",
  parked: "is parked",
  stopped: "was stopped",
  handed_over: "has a new lead",
  released: "was released",
  failed: "has failed",
};

export function notificationOf(
  { dir, contract: { plan } }: Plan,
  event: Notification["event"],
  message: string,
  asked: readonly Escalation[],
): Notification {
  const questions = asked.map(({ seq, task = null, question }) => ({ seq, task, question }));
  return {
    schema: "dwp/notification/v1",
    event,
    plan,
    dir,
    title: `${plan} ${HEADLINES[event]}`,
    message,
    questions,
  };
}
