import type { Plan } from "@dwp/ledger";
import type { Question } from "@dwp/mail/internal";
import { isRefusal, Refusal } from "@dwp/wire";
import type { Lead } from "../context.ts";
import { execute, follow } from "../effects/executor.ts";
import type { RunView } from "../options.ts";
import { isDamage, needOfDamage, needOfRefusal } from "../rules/needs.ts";
import { hasAgent, ownerOf, type Step } from "../rules/step.ts";
import type { Wakeup } from "./wakeup.ts";

/** Git fails for passing reasons, such as a lock or a kill. Every step can be begun again from the records. */
const MOST_GIT_FAILURES = 3;

/** The steps that are under way. */
export class RunningSteps {
  readonly #lead: Lead;
  readonly #wakeup: Wakeup;
  readonly #running = new Map<Step, { readonly since: number; readonly ended: Promise<void> }>();
  readonly #holds = new Map<string, Question>();
  /** By task, since its last step that went through. */
  readonly #gitFailures = new Map<string, number>();
  readonly #failures: unknown[] = [];

  constructor(lead: Lead, wakeup: Wakeup) {
    this.#lead = lead;
    this.#wakeup = wakeup;
  }

  get withTimes(): RunView["running"] {
    return [...this.#running].map(([step, { since }]) => ({ step, since }));
  }

  has(step: Step): boolean {
    return this.#running.has(step);
  }

  /** Throws what a step has thrown, if that was more than a reason to wait. */
  state(): { running: Step[]; holds: Map<string, Question> } {
    if (this.#failures.length > 0) throw this.#failures[0];
    return { running: [...this.#running.keys()], holds: new Map(this.#holds) };
  }

  /** False if the step's account could not be leased. */
  async begin(plan: Plan, step: Step): Promise<boolean> {
    const { host, roster, workspaces } = this.#lead;
    let release: Awaited<ReturnType<typeof host.lease>>;
    if (hasAgent(step)) {
      release = await host.lease(step.account, step.task.id, step.kind === "work" ? step.place : "lane");
      roster.forget();
      if (!release) return false;
    }
    const ended = this.#perform(plan, step)
      .finally(release)
      .catch((error) => void this.#failures.push(error))
      .finally(() => {
        workspaces.release(ownerOf(step));
        this.#running.delete(step);
        roster.forget();
        this.#wakeup.signal();
      });
    this.#running.set(step, { since: Date.now(), ended });
    return true;
  }

  async allEnded(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
  }

  async #perform(plan: Plan, step: Step): Promise<void> {
    try {
      await follow(this.#lead, { kind: "step_begun", step }, plan);
      this.#gitFailures.delete(ownerOf(step));
      this.#holds.clear();
    } catch (error) {
      await this.#recover(step, error);
    }
  }

  async #recover(step: Step, error: unknown): Promise<void> {
    const task = ownerOf(step);
    if (this.#lead.signal.aborted || !(error instanceof Refusal)) throw error;
    // An amendment came while a gate ran, or a prerequisite was opened again. The step is simply due later.
    if (isRefusal(error, "run_superseded", "prerequisite_open")) return;
    if (isRefusal(error, "git_failed", "git_killed")) {
      const failures = (this.#gitFailures.get(task) ?? 0) + 1;
      this.#gitFailures.set(task, failures);
      await execute(this.#lead, [{ kind: "clear_locks" }]);
      if (failures < MOST_GIT_FAILURES) return;
    }
    const need = needOfRefusal(error);
    // The Final Review's task is done, so blocking that task would not keep the step from being tried again.
    const canBlock = isDamage(error) && step.task !== undefined && !(step.kind === "review" && step.isFinal);
    if (need) this.#holds.set(task, need);
    else if (canBlock) await execute(this.#lead, [{ kind: "ask", question: needOfDamage(task, error) }]);
    else throw error;
  }
}
