/* What the lead of a detached run does besides leading: it keeps a deputy, and keeps the machine awake. */
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { isProcessAlive, processStartMark, runProcess } from "@dwp/io/process";
import { doneTasks } from "@dwp/ledger/queries";
import type { Question } from "@dwp/mail/internal";
import { detachedLog, noteDeputy } from "@dwp/succession/internal";
import { type Lead, readPlan } from "../context.ts";
import { needOfCrashes, tenureAfter } from "../rules/crashes.ts";
import { nameIn, type Orders, startUnder } from "./orders.ts";

type Term = Pick<Lead, "ref" | "options" | "leadership" | "say">;

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** Each holds off sleep for as long as `cat` runs, which is until our end of its pipe closes. */
const KEEP_AWAKE: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ["caffeinate", "-i", "cat"],
  linux: ["systemd-inhibit", "--what=idle:sleep", "--who=dwp", "--why=A plan is running", "cat"],
};

/** One for each process, since a lead whose heartbeat lapsed may serve again, and must not get a second deputy. */
export class DetachedDuties {
  readonly orders: Orders;
  #deputy: { readonly pid: number; readonly start: string | undefined } | undefined;

  constructor(orders: Orders) {
    this.orders = orders;
  }

  /** Gives what to park on instead, if leads keep crashing. The duties end with the term. */
  async assume(term: Term): Promise<Question | undefined> {
    const { ref, leadership } = term;
    const plan = readPlan(ref);
    const tasksDone = doneTasks(plan).length;
    const { lead: last, number } = this.orders;
    const crashed = leadership.change.via === "takeover" ? last : undefined;
    // A lead that hung would otherwise stay for ever, with its agents. Its lifeline ends those.
    if (crashed && isProcessAlive(crashed.pid, crashed.start)) process.kill(crashed.pid, "SIGKILL");
    const tenure = tenureAfter(crashed?.tenure, { sinceMs: Date.now(), tasksDone });
    const need = needOfCrashes(tenure, detachedLog(ref.dir));
    if (need) return need;

    const lead = { pid: process.pid, start: processStartMark(process.pid), tenure };
    const orders = { ...this.orders, number: number + 1, lead };
    leadership.keepInReserve(nameIn(orders));
    const appoint = async (): Promise<void> => {
      const pid = await startUnder(orders, ref, { ...term.options, cwd: plan.root });
      this.#deputy = { pid, start: processStartMark(pid) };
      noteDeputy(ref.dir, pid);
      term.say("lead", `its deputy is ${nameIn(orders)} (pid ${pid})`);
    };
    if (!this.#hasDeputy()) await appoint();
    const warn = (error: Error): void => void (leadership.signal.aborted || ref.warn?.(error.message));
    this.#keepDeputy(appoint, leadership.signal).catch(warn);
    keepAwake(term).catch(warn);
    return undefined;
  }

  #hasDeputy(): boolean {
    return this.#deputy !== undefined && isProcessAlive(this.#deputy.pid, this.#deputy.start);
  }

  /** Replaces a deputy that has died. The pause doubles each time, in case none can start. */
  async #keepDeputy(appoint: () => Promise<void>, signal: AbortSignal): Promise<never> {
    for (let pause = FIRST_PAUSE_MS; ; ) {
      await sleep(pause, undefined, { signal, ref: false });
      if (this.#hasDeputy()) continue;
      await appoint();
      pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
    }
  }
}

async function keepAwake({ ref, leadership: { signal }, say }: Term): Promise<void> {
  const command = KEEP_AWAKE[process.platform];
  const run =
    command && (await runProcess({ command, cwd: "/", env: ref.env, input: new PassThrough(), signal }));
  if (!run?.aborted) say("notice", "nothing here keeps the machine awake, so the run pauses while it sleeps");
}
